package gate

import (
	"fmt"
	"strconv"
	"strings"
)

// shard is one of count parts of a suite, numbered from 1.
type shard struct{ index, count int }

func parseShard(text string) (shard, error) {
	if text == "" {
		return shard{1, 1}, nil
	}
	left, right, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(left))
	count, _ := strconv.Atoi(strings.TrimSpace(right))
	if index < 1 || index > count {
		return shard{}, fmt.Errorf("the shard %q is not I/N with I from 1 to N, as in 2/4", text)
	}
	return shard{index, count}, nil
}

// has deals the suite out like cards, which spreads a slow class over the shards.
func (s shard) has(position int) bool { return position%s.count == s.index-1 }

// fileName differs between shards, so that their run files can share a directory.
func (s shard) fileName() string {
	if s.count == 1 {
		return "run.json"
	}
	return fmt.Sprintf("run-%d-of-%d.json", s.index, s.count)
}
