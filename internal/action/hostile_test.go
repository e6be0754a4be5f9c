package action

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	markup "github.com/yuin/goldmark/renderer/html"
	"golang.org/x/net/html"
)

const hostile = "a|b`c``` --> </details><img src=x> @octocat #1\n::error::planted\r  ::add-mask::planted ##[error]planted " +
	"%0A::warning::planted\n_GitHubActionsFileCommandDelimeter_\nverdict=pass\n\n# planted"

// wantNoCommands checks that the runner would obey only the Action's own annotations.
func (o outcome) wantNoCommands() outcome {
	o.Helper()
	own := regexp.MustCompile(`^::(error|warning|notice) [^:]*title=jmhgate::`)
	for line := range strings.FieldsFuncSeq(o.log, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if strings.Contains(line, "##[") || strings.HasPrefix(strings.TrimSpace(line), "::") && !own.MatchString(line) {
			o.Errorf("the runner would obey %q", line)
		}
	}
	return o
}

// wantInert renders Markdown, and checks that hostile is in it, as text and nothing else.
func wantInert(t *testing.T, markdown string) {
	t.Helper()
	var rendered strings.Builder
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(markup.WithUnsafe())).Convert([]byte(markdown), &rendered); err != nil {
		t.Fatal(err)
	}
	page, err := html.Parse(strings.NewReader(rendered.String()))
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for node := range page.Descendants() {
		switch {
		case node.Type == html.ElementNode && (node.Data == "img" || node.Data == "h1"):
			t.Errorf("a %s element was planted:\n%s", node.Data, markdown)
		case node.Type == html.TextNode:
			text.WriteString(node.Data)
			if strings.Contains(node.Data, "@octocat") && node.Parent.Data != "code" {
				t.Errorf("a mention is live:\n%s", markdown)
			}
		}
	}
	wantText(t, "the rendered text", text.String(), "</details><img src=x>")
	if strings.Contains(text.String(), `"attempt"`) {
		t.Errorf("the memory shows:\n%s", markdown)
	}
}

func TestHostileTextStaysText(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	results := func(score float64) string {
		return p.writeJSON([]object{result(hostile, nil, score), result("a.B.c", map[string]string{"p": hostile}, score)})
	}
	pull := p.propose(proposal{}).with(env{"baseline": results(100), "results": results(200), "machine": hostile})
	o := p.run(pull, nil).want(gateFailed).wantNoCommands()
	if len(o.outputs) != 8 || o.outputs["verdict"] != "fail" || len(o.annotations(levelError)) != 2 {
		t.Errorf("%v\n%s", o.outputs, o.log)
	}
	wantInert(t, o.summary)
	wantInert(t, p.wantComment().Body)

	p.run(pull.with(env{"results": strings.ReplaceAll(hostile, "\n", "\r")}), nil).want(couldNotRun).wantNoCommands()
	wantInert(t, p.wantComment("No verdict").Body)
}

func TestFiveThousandRegressionsFit(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	base, head := scores{}, scores{}
	for i := range 5000 {
		name := fmt.Sprintf("%s%04d", strings.Repeat("long", 40), i)
		base[name], head[name] = 100, 200+float64(i)/10
	}
	pull := p.propose(proposal{}).with(env{"baseline": p.results(base), "results": p.results(head)})
	first := p.run(pull, nil).want(gateFailed, "And 4991 more")
	p.api.Label(pullNumber, accepted)
	second := p.run(rerun(pull), nil).want(passed)

	if size := len(p.wantComment("5,000 of 5,000 benchmarks regressed (accepted)", "Shortened to fit").Body); size > 65_000 {
		t.Errorf("the comment has %d bytes", size)
	}
	for _, o := range []outcome{first, second} {
		most := slices.Max([]int{len(o.annotations(levelError)), len(o.annotations(levelWarning))})
		if most != 10 || len(o.summary) > 1<<20 || o.outputs["regressions"] != "5000" {
			t.Errorf("%d annotations, a summary of %d bytes, %v", most, len(o.summary), o.outputs)
		}
	}
	if rows := strings.Count(first.file("report-markdown"), "| 🔴"); rows != 5000 || len(first.report().Benchmarks) != 5000 {
		t.Errorf("the files lack rows: the Markdown has %d", rows)
	}
}
