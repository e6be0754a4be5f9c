package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jmhgate/jmhgate/profile"
)

// An extent says how much of a profile a view shows.
type extent struct {
	// listings counts regions or diffs, and lines those of each.
	listings, lines, methods int
}

var (
	glance = extent{listings: 1, lines: 14, methods: 5}
	brief  = extent{listings: 2, lines: 22, methods: 6}
	ample  = extent{listings: 5, lines: 40, methods: 10}
)

// A codeLine is an instruction of a listing.
type codeLine struct {
	// lead stands before the shares, and place, the Java position, after the instruction.
	lead, instruction, place string
	// shares has one entry for each side.
	shares []float64
	// weight says how much the line deserves to be shown.
	weight float64
}

// contextLines stand on each side of a hot line. Two are needed before it,
// because a sample usually lands on the instruction after the one that stalled.
const contextLines = 2

// excerpt chooses the heaviest lines with their context, about limit in all. It leaves
// out what weighs under a twentieth of the heaviest, and the repeats of an unrolled loop.
func excerpt(lines []codeLine, limit int) []bool {
	var order []int
	for i, line := range lines {
		if line.weight > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(lines[b].weight, lines[a].weight) })
	keep, kept, shown := make([]bool, len(lines)), 0, map[string]bool{}
	// Base's side of a diff gets under half the room, because head is what needs fixing.
	forBase := limit * 2 / 5
	for _, hot := range order {
		if kept >= limit || lines[hot].weight < lines[order[0]].weight/20 {
			break
		}
		removed := lines[hot].lead == string(profile.Removed)
		if removed && forBase <= 0 || !keep[hot] && shown[shape(lines, hot)] {
			continue
		}
		before := kept
		for i := max(hot-contextLines, 0); i <= min(hot+contextLines, len(keep)-1); i++ {
			if !keep[i] {
				keep[i], shown[shape(lines, i)] = true, true
				kept++
			}
		}
		if removed {
			forBase -= kept - before
		}
	}
	// A gap of one line takes as much room as the line.
	for i := 1; i+1 < len(keep); i++ {
		keep[i] = keep[i] || keep[i-1] && keep[i+1]
	}
	return keep
}

// shape is equal for the copies of a line in an unrolled loop: its side, its
// place, and the mnemonics up to it.
func shape(lines []codeLine, i int) string {
	s := lines[i].lead + lines[i].place
	for _, line := range lines[max(i-contextLines, 0) : i+1] {
		mnemonic, _, _ := strings.Cut(line.instruction, " ")
		s += " " + clip(mnemonic, maxInstruction)
	}
	return s
}

// maxInstruction is the widest that a listing's column of instructions grows.
const maxInstruction = 48

// layOut aligns the kept lines and prints a place only where it changes.
// Each gap becomes one line, with the shares that it hides.
func layOut(lines []codeLine, keep []bool) []string {
	width, shown := 0, map[string]bool{}
	for i, line := range lines {
		if keep[i] {
			width, shown[shape(lines, i)] = min(max(width, len(line.instruction)), maxInstruction), true
		}
	}
	if len(shown) == 0 {
		return nil
	}
	var out []string
	place := ""
	for i := 0; i < len(lines); i++ {
		line := lines[i]
		if !keep[i] {
			length := slices.Index(keep[i:], true)
			if length < 0 {
				length = len(lines) - i
			}
			inner := i > 0 && i+length < len(lines)
			line, place = gapLine(lines, i, i+length, shown), ""
			if i += length - 1; !inner && line.weight < 1 {
				continue
			}
		}
		s := fmt.Sprintf("%s%s %-*s", line.lead, heats(line.shares), width, clip(line.instruction, 2*maxInstruction))
		if line.place != "" && line.place != place {
			s, place = s+"  ; "+line.place, line.place
		}
		out = append(out, strings.TrimRight(s, " "))
	}
	return out
}

// gapLine stands for lines[from:to], given the shapes that are shown.
func gapLine(lines []codeLine, from, to int, shown map[string]bool) codeLine {
	line := codeLine{
		lead:        strings.Repeat(" ", len(lines[from].lead)),
		instruction: "… " + count(to-from, "line"),
		shares:      make([]float64, len(lines[from].shares)),
	}
	repeated := 0.0
	for i := from; i < to; i++ {
		line.weight += lines[i].weight
		if lines[i].weight > 0 && shown[shape(lines, i)] {
			repeated += lines[i].weight
		}
		for side, share := range lines[i].shares {
			line.shares[side] += share
		}
	}
	if repeated >= 5 && repeated > line.weight/2 {
		line.instruction += ", mostly repeats"
	}
	return line
}

func heats(shares []float64) string {
	s := ""
	for _, share := range shares {
		s += fmt.Sprintf("%6s ", heat(share))
	}
	return s
}

// heat is an instruction's share of the samples, or empty when it rounds to nothing.
func heat(share float64) string {
	if share < 0.05 {
		return ""
	}
	return percent(share)
}

// javaPlace writes "Class.method:line".
func javaPlace(f profile.Frame) string {
	if f.Line <= 0 || benchmarkLoop.MatchString(f.Method) {
		return shortMethod(f.Method)
	}
	return shortMethod(f.Method) + ":" + strconv.Itoa(f.Line)
}
