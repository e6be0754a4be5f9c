package report

// The fixtures, for the tests that import packages which import this one.
var (
	InventedReport  = failingReport
	InventedListing = someListing
	InventedViews   = viewsByName
)
