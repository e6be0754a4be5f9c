package report

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/profile"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// golden holds got to testdata/name.
func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; -update rewrites it (-want +got):\n%s", name, diff)
	}
}

func cleanReport() Report {
	return reportOf(compare.Pass, judged("Price.parse", compare.Improvement, 1530, 1210), judged("Cart.add", compare.Unchanged, 17.01, 17.04))
}

func unverifiedReport() Report {
	r := reportOf(compare.Unverified)
	r.Baseline = Baseline{Kind: Stored, Branch: "main", Machines: []string{"Intel(R) Xeon(R) CPU @ 2.80GHz"}}
	for _, name := range []string{"Cart.add", "Cart.total", "Price.parse"} {
		r.Benchmarks = append(r.Benchmarks, edited(judged(name, compare.Inconclusive, 0, 120), func(b *Benchmark) {
			b.Base, b.Change, b.Unjudged, b.Doubt = nil, nil, true, compare.Doubt{Code: compare.OtherMachine, Detail: "AMD EPYC 7763"}
		}))
	}
	return r
}

func someListing() Listing {
	id := jmh.ID{Name: "org.shop.bench.Cart.add", Mode: jmh.AverageTime, Threads: 1}
	score := Score{ID: id, Unit: "ns/op", Estimate: *around(17.04), JDK: "21.0.4", Flags: []string{"-Xmx1g"},
		Secondary: []SecondaryScore{{Metric: compare.Allocation, Unit: bytesPerOp, Estimate: *around(64)}}}
	other := Score{ID: id, Unit: "ns/op", Estimate: *around(0.04), JDK: "17.0.9"}
	id.Name = "org.shop.bench.Stock.reserve"
	return Listing{Schema: Schema, Results: []Score{score, other},
		Failures: []jmh.Failure{{ID: id, Message: "java.lang.IllegalStateException: no stock"}},
		Profiles: []profile.Profile{asmProfile(), undecodedProfile()},
		Warnings: []string{"Two runs of Cart.add differ in their JDK."}}
}

func renderListing(t *testing.T, l Listing, o Options) string {
	t.Helper()
	var out strings.Builder
	if err := l.Write(&out, o); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestGoldenViews(t *testing.T) {
	for extension, format := range map[string]Format{".txt": Text, ".md": Markdown} {
		o := Options{Format: format}
		golden(t, "failing"+extension, render(t, failingReport(), o))
		golden(t, "clean"+extension, render(t, cleanReport(), o))
		golden(t, "unverified"+extension, render(t, unverifiedReport(), o))
		for name, v := range viewsByName() {
			golden(t, name+extension, render(t, v, o))
		}
		golden(t, "listing"+extension, renderListing(t, someListing(), o))
	}
	golden(t, "clean.json", render(t, cleanReport(), Options{Format: JSON}))
}

func TestColourOnlyAddsEscapes(t *testing.T) {
	coloured := render(t, failingReport(), Options{Colour: true})
	stripped := colourEscape.ReplaceAllString(coloured, "")
	if diff := cmp.Diff(render(t, failingReport(), Options{}), stripped); diff != "" || stripped == coloured {
		t.Errorf("(-plain +coloured):\n%s", diff)
	}
}

func TestAHostileListingStaysTextAndFits(t *testing.T) {
	want := renderMarkdown(t, renderListing(t, poisoned(someListing(), "tame", false), Options{Format: Markdown}))
	for _, hostile := range hostileTexts {
		l := poisoned(someListing(), hostile, false)
		got := renderMarkdown(t, renderListing(t, l, Options{Format: Markdown}))
		if diff := cmp.Diff(want.elements, got.elements); diff != "" || gitHubActsOn.MatchString(got.prose) {
			t.Errorf("%q became markup:\n%s%s", hostile, diff, got.prose)
		}
		checkLog(t, renderListing(t, l, Options{}))
	}
	if got := renderListing(t, someListing(), Options{Format: Markdown, Limit: 2200}); len(got) > 2200 || !strings.Contains(got, "left out") {
		t.Errorf("%d bytes:\n%s", len(got), got)
	}
}

func TestFormats(t *testing.T) {
	if format, err := ParseFormat("Markdown"); format != Markdown || err != nil {
		t.Errorf("got %q, %v", format, err)
	}
	_, parseErr := ParseFormat("pdf")
	for _, err := range []error{parseErr, cleanReport().Write(new(strings.Builder), Options{Format: "pdf"})} {
		if err == nil || !strings.Contains(err.Error(), `"pdf": use text, markdown, json or html`) {
			t.Errorf("got %v", err)
		}
	}
}
