package policy

import (
	"fmt"
	"regexp"

	"github.com/goccy/go-yaml"

	"github.com/jmhgate/jmhgate/compare"
)

// writtenRule is a rule or a metric's entry, as the policy file spells it.
type writtenRule struct {
	Name       string            `yaml:"name"`
	Mode       string            `yaml:"mode,omitempty"`
	Params     map[string]string `yaml:"params,omitempty"`
	Threshold  string            `yaml:"threshold,omitempty"`
	ReportOnly bool              `yaml:"report-only,omitempty"`
	Metrics    []writtenRule     `yaml:"metrics,omitempty"`
}

// unprintable matches what a view would have to alter.
var unprintable = regexp.MustCompile(`[^\pL\pN -~]|#`)

// pattern returns text from a result file with a * for each unprintable character.
func pattern(text string) string { return unprintable.ReplaceAllString(text, "*") }

// FormatRules writes rules that set a threshold or report-only, ready to be
// added to the end of any policy file.
func FormatRules(rules []compare.Rule) (string, error) {
	percent := func(fraction *float64) string {
		if fraction == nil {
			return ""
		}
		return fmt.Sprintf("%.6g%%", 100**fraction)
	}
	written := make([]writtenRule, len(rules))
	for i, rule := range rules {
		w := writtenRule{Name: pattern(rule.Name), Params: map[string]string{}, Threshold: percent(rule.Threshold), ReportOnly: rule.ReportOnly != nil && *rule.ReportOnly}
		if mode, err := parseMode(string(rule.Mode)); err == nil {
			w.Mode = string(mode)
		}
		for param, value := range rule.Params {
			if param == pattern(param) {
				w.Params[param] = pattern(value)
			}
		}
		for _, m := range rule.Metrics {
			w.Metrics = append(w.Metrics, writtenRule{Name: pattern(m.Name), Threshold: percent(m.Threshold), ReportOnly: m.ReportOnly})
		}
		written[i] = w
	}
	text, err := yaml.MarshalWithOptions(map[string][]writtenRule{"rules": written}, yaml.IndentSequence(true))
	return string(text), err
}
