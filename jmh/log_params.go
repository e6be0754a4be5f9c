package jmh

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A log lists params as "(a = 1, b = 2)" and does not escape their values.

var paramName = regexp.MustCompile(`(?:^|, )([\pL_$][\pL\d_$]*) = `)

// continueParams gathers the list, whose values may hold line breaks.
func (s *section) continueParams(text string) bool {
	if strings.HasPrefix(text, "# ") || len(s.openParams) > 100 {
		s.openParams = nil
		return false
	}
	s.openParams = append(s.openParams, text)
	if list, closed := strings.CutSuffix(text, ")"); closed {
		s.openParams[len(s.openParams)-1] = list
		s.paramList, s.openParams = strings.TrimPrefix(strings.Join(s.openParams, ""), "("), nil
		s.splitParams(func(_, _ string) bool { return true })
	}
	return true
}

// splitParams splits the list at the names that isParam accepts. JMH sorts the
// names, so a ", x = " that is out of order belongs to a value.
func (s *section) splitParams(isParam func(name, rest string) bool) {
	clear(s.result.Params) // the section's profiles share the map
	list, name, from := s.paramList, "", 0
	for _, at := range paramName.FindAllStringSubmatchIndex(list, -1) {
		if next := list[at[2]:at[3]]; name == "" || next > name && isParam(next, list[at[1]:]) {
			if name != "" {
				s.result.setParam(name, list[from:at[0]])
			}
			name, from = next, at[1]
		}
	}
	if name != "" {
		s.result.setParam(name, list[from:])
	}
}

// settleParams splits each list again, with what the rest of the run says: a
// benchmark has the same params in all its sections and rows.
func settleParams(sections []*section, rows []Result) {
	inRows, inSections := map[string]map[string]bool{}, map[string]map[string]bool{}
	byList := map[string]map[string]string{}
	for _, row := range rows {
		method := classAndMethod(row.Name)
		if inRows[method] == nil {
			inRows[method] = map[string]bool{}
		}
		var list []string
		for _, name := range slices.Sorted(maps.Keys(row.Params)) {
			inRows[method][name], list = true, append(list, name+" = "+row.Params[name])
		}
		byList[method+" "+strings.Join(list, ", ")] = row.Params
	}
	for _, s := range sections {
		if names := inSections[s.result.Name]; names != nil && len(s.result.Params) > 0 {
			maps.DeleteFunc(names, func(name string, _ bool) bool { _, has := s.result.Params[name]; return !has })
		} else if len(s.result.Params) > 0 {
			inSections[s.result.Name] = map[string]bool{}
			for name := range s.result.Params {
				inSections[s.result.Name][name] = true
			}
		}
	}
	for _, s := range sections {
		method := classAndMethod(s.result.Name)
		switch params, listed := byList[method+" "+s.paramList]; {
		case len(s.result.Params) < 2:
		case listed:
			clear(s.result.Params)
			maps.Copy(s.result.Params, params)
		case len(inRows[method]) > 0:
			// A table prints a value of "N/A" as it does an absent param.
			s.splitParams(func(name, rest string) bool { return inRows[method][name] || strings.HasPrefix(rest, "N/A") })
		case len(rows) == 0:
			s.splitParams(func(name, _ string) bool { return inSections[s.result.Name][name] })
		}
	}
}
