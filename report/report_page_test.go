//go:build browser

package report

import (
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/compare"
)

func (p tab) wantRows(want ...string) {
	p.t.Helper()
	if diff := cmp.Diff(want, p.texts(".summary .name code")); diff != "" {
		p.t.Errorf("rows (-want +got):\n%s", diff)
	}
}

func TestBrowserFiltersAndSorts(t *testing.T) {
	page := openTab(t, failingReport())
	page.click("#filter")
	page.press("SHOP price")
	page.wantRows("Price.format", "Price.parse", "Price.round")
	if got := page.texts("#shown")[0]; got != "3 of 10 rows" {
		t.Errorf("the count reads %q", got)
	}

	page.click(`[data-sort="ratio"]`)
	page.wantRows("Price.format", "Price.parse", "Price.round")
	page.click(`[data-sort="ratio"]`)
	page.wantRows("Price.parse", "Price.format", "Price.round") // a new benchmark has no change and stays last
	page.click(`[data-sort="name"]`)
	page.click(`[data-sort="name"]`)
	page.wantRows("Price.round", "Price.parse", "Price.format")

	page.do(chromedp.Focus(chromedp.CSS("#verdict")))
	page.press("imp")
	page.wantRows("Price.parse")
}

func TestBrowserOpensABenchmarkByKeyboard(t *testing.T) {
	page := openTab(t, failingReport())
	if open := page.texts(".detail"); len(open) > 0 {
		t.Fatalf("%d benchmarks start open", len(open))
	}
	tabTo := func(selector string) {
		t.Helper()
		for range 20 {
			if page.press(kb.Tab); evaluate[bool](page, "document.activeElement.matches('"+selector+"')") {
				return
			}
		}
		t.Fatalf("Tab never reached %s", selector)
	}
	tabTo("#row-0 .name button")
	page.press(kb.Enter)
	if got := page.texts(".detail .added"); !slices.Equal(got, []string{"+ cqto", "+ idiv %rcx"}) {
		t.Errorf("the added instructions are %q", got)
	}
	if !evaluate[bool](page, `{
		const box = document.querySelector(".listing").getBoundingClientRect(), line = document.querySelector(".hottest").getBoundingClientRect();
		box.top < line.top && line.bottom < box.bottom }`) {
		t.Error("the hottest instruction is scrolled out of sight")
	}

	tabTo(".flame [role=button]")
	page.press(kb.ArrowDown + kb.ArrowDown + kb.ArrowDown + kb.Enter)
	if got := page.texts(".flame .frame")[0]; !strings.HasPrefix(got, "org.shop.Tax::net: 20.0% → 70.0%") {
		t.Errorf("the frame in focus reads %q", got)
	}
	if got := page.texts(".flame text"); !slices.Equal(got, []string{"▲ Cart.total", "▲ Cart.total", "▲ Tax.net"}) {
		t.Errorf("zoomed in, the frames are %q", got)
	}
	page.press(kb.Escape)
	if got := page.texts(".flame text"); len(got) != 4 {
		t.Errorf("zoomed out, the frames are %q", got)
	}

	page.click("#row-0 .status")
	if open := page.texts(".detail"); len(open) > 0 {
		t.Error("a click on the row did not close it")
	}
}

func TestBrowserKeepsHostileTextAsText(t *testing.T) {
	r := poisoned(failingReport(), strings.Join(hostileTexts, " "), false)
	r.Benchmarks[9].Name, r.Benchmarks[9].Params = "<img src=x onerror=alert(1)>", nil
	page := openTab(t, r)
	evaluate[bool](page, `document.querySelectorAll(".summary button").forEach(b => b.click()); true`)
	if got := page.texts("#row-9 .name code")[0]; got != r.Benchmarks[9].Name {
		t.Errorf("the name reads %q", got)
	}
	if evaluate[bool](page, `"evil" in window || document.querySelectorAll("img, a, [onload], [onfocus], h1 ~ h1").length > 0 || document.scripts.length !== 1`) {
		t.Error("hostile text became markup")
	}
}

func TestBrowserHandlesAThousandBenchmarks(t *testing.T) {
	r := suiteOf(1000, 20)
	for i := range 50 {
		r.Benchmarks[i].Evidence = someEvidence()
	}
	r.Benchmarks[777] = judged("Suite19.needle", compare.Regression, 10, 90)
	page := openTab(t, r)
	page.click(`[data-sort="ratio"]`)
	if rows := page.texts(".summary .name code"); len(rows) != 1000 || rows[0] != "Suite19.needle" {
		t.Errorf("%d rows, starting with %q", len(rows), rows[0])
	}
	page.click("#filter")
	page.press("needle")
	page.wantRows("Suite19.needle")
}

func TestBrowserFitsAPhoneAndFollowsTheColourScheme(t *testing.T) {
	page := openTab(t, failingReport())
	page.do(chromedp.EmulateViewport(375, 700))
	page.click("#row-0 .name button")
	if width := evaluate[int](page, "document.documentElement.scrollWidth"); width > 375 {
		t.Errorf("the page is %d pixels wide", width)
	}
	for scheme, want := range map[string]string{"light": "rgb(255, 255, 255)", "dark": "rgb(15, 19, 24)"} {
		media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
		if _, err := chromedp.Call(page.ctx, emulation.SetEmulatedMedia, media); err != nil {
			t.Fatal(err)
		}
		if got := evaluate[string](page, "getComputedStyle(document.body).backgroundColor"); got != want {
			t.Errorf("the %s background is %s", scheme, got)
		}
	}
}

// This also shows that the other tests would notice a fault.
func TestBrowserPolicyStopsAScriptThatSlippedIn(t *testing.T) {
	var content strings.Builder
	if err := (page{Body: "<script>window.evil = 1</script>"}).writeTo(&content); err != nil {
		t.Fatal(err)
	}
	var noticed atomic.Bool
	loose := tab{t, startChromium(t, func(event any) {
		if strings.Contains(faultIn(event, ""), "Content Security Policy") {
			noticed.Store(true)
		}
	})}
	loose.do(chromedp.Navigate("data:text/html," + url.PathEscape(content.String())))
	if ran := evaluate[bool](loose, `"evil" in window`); ran || !noticed.Load() {
		t.Errorf("the script ran: %t, the violation was noticed: %t", ran, noticed.Load())
	}
}
