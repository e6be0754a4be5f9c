package jmh

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// remark is something that a file says about a row, outside JMH's own columns:
// a heading above it, a diff's mark before it, or a column that JMH does not write.
type remark struct{ name, value string }

// keepApart turns remarks into params where one file has several rows for a
// benchmark, so that they are not pooled. remarks[i] are those of results[i],
// the most telling first.
func keepApart(results []Result, remarks [][]remark) {
	groups := map[string][]int{}
	for i, r := range results {
		if len(remarks[i]) > 0 {
			groups[r.Key()] = append(groups[r.Key()], i)
		}
	}
	for _, group := range groups {
		first := results[group[0]].Primary.Score
		repeated := !slices.ContainsFunc(group, func(i int) bool { return results[i].Primary.Score != first })
		classes := partition{of: make([]int, len(group)), count: 1}
		for place, candidate := range remarks[group[0]] {
			if repeated && candidate.name == sectionParam {
				continue // a summary may show a row again
			}
			values := make([]string, len(group))
			for k, i := range group {
				if place < len(remarks[i]) && remarks[i][place].name == candidate.name {
					values[k] = remarks[i][place].value
				}
			}
			if classes.count < len(group) && classes.split(values) {
				for k, i := range group {
					results[i].appendParam(candidate.name, values[k])
				}
			}
		}
	}
}

// partition sorts rows into the classes that nothing has told apart yet.
type partition struct {
	of    []int // by row
	count int
}

// split divides each class by the rows' values, and reports whether that made more.
func (p *partition) split(values []string) bool {
	type class struct {
		before int
		value  string
	}
	numbers := map[class]int{}
	for row, value := range values {
		c := class{p.of[row], value}
		if _, known := numbers[c]; !known {
			numbers[c] = len(numbers)
		}
		p.of[row] = numbers[c]
	}
	more := len(numbers) > p.count
	p.count = len(numbers)
	return more
}

func (id *ID) appendParam(name, value string) {
	if earlier := id.Params[name]; value != "" && earlier != "" {
		id.setParam(name, earlier+" / "+value)
	} else if value != "" {
		id.setParam(name, strings.Clone(value))
	}
}

const sectionParam = "section"

// captions is what the text above a table says about it.
type captions struct {
	// target is kotlinx-benchmark's, from a line such as "js summary:".
	target, jdk string
	headings    [6]string // by level
	// line is the last line, if it is short enough to be a title.
	line string
}

const longestTitle = 80

var (
	targetSummary   = regexp.MustCompile(`^(\w+) summary:$`)
	markdownHeading = regexp.MustCompile(`^(#{1,6}) +(.*)`)
)

// note takes a line that is no part of a table or a log.
func (c *captions) note(text string) {
	switch {
	case strings.HasPrefix(text, "```") || strings.HasPrefix(text, "~~~") || !strings.ContainsFunc(text, isLetterOrDigit):
	case len(text) > longestTitle:
		c.line = ""
	case text[0] == '#' && markdownHeading.MatchString(text):
		heading := markdownHeading.FindStringSubmatch(text)
		level := len(heading[1]) - 1
		clear(c.headings[level:])
		c.headings[level], c.line = titleIn(heading[2]), ""
	case strings.HasSuffix(text, " summary:") && targetSummary.MatchString(text):
		c.target = strings.TrimSuffix(text, " summary:")
	default:
		c.line = titleIn(text)
	}
}

func titleIn(text string) string { return strings.Trim(text, " \t#*_=-:/`") }

// of returns the remarks on a row that has the given mark of a diff, and columns that JMH does not write.
func (c *captions) of(mark string, columns []remark) []remark {
	remarks := append([]remark{{"diff", mark}, {"target", c.target}, {"jdk", c.jdk}}, columns...)
	for _, heading := range c.headings {
		remarks = append(remarks, remark{sectionParam, heading})
	}
	return append(remarks, remark{sectionParam, c.line})
}

// otherColumns returns a row's remarks. A decimal number comes last, as it is
// more likely a measurement than a name.
func (h csvHeader) otherColumns(cells []string) []remark {
	remarks := make([]remark, len(h.others))
	for i, column := range h.others {
		remarks[i] = remark{column.name, strings.TrimSpace(cells[column.index])}
	}
	decimals := func(r remark) byte {
		if number, ok := parseDecimal(r.value); ok {
			return min(number.mark, 1)
		}
		return 0
	}
	slices.SortStableFunc(remarks, func(a, b remark) int { return cmp.Compare(decimals(a), decimals(b)) })
	return remarks
}
