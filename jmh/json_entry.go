package jmh

import (
	"errors"
	"fmt"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// jsonEntry is one object of a JSON result file.
type jsonEntry struct {
	Benchmark  string                `json:"benchmark"`
	Mode       string                `json:"mode"`
	Params     jsonParams            `json:"params"`
	Threads    jsonNumber            `json:"threads"`
	Forks      jsonNumber            `json:"forks"`
	JMH        jsonText              `json:"jmhVersion"`
	JDK        jsonText              `json:"jdkVersion"`
	VMName     jsonText              `json:"vmName"`
	JVMArgs    []string              `json:"jvmArgs"`
	Warmups    jsonNumber            `json:"warmupIterations"`
	WarmupTime jsonText              `json:"warmupTime"`
	Iterations jsonNumber            `json:"measurementIterations"`
	Time       jsonText              `json:"measurementTime"`
	BatchSize  jsonNumber            `json:"measurementBatchSize"`
	Primary    jsonMetric            `json:"primaryMetric"`
	Secondary  map[string]jsonMetric `json:"secondaryMetrics"`

	// A file repeats its setup and its sets of params, so results share them.
	last      Setup
	paramSets map[uint64]map[string]string // by hash
}

type jsonMetric struct {
	Score     jsonNumber    `json:"score"`
	Error     jsonNumber    `json:"scoreError"`
	Unit      string        `json:"scoreUnit"`
	Raw       jsonRawData   `json:"rawData"`
	Histogram jsonHistogram `json:"rawDataHistogram"`
}

// reset keeps the room for the params and raw values, so that the next ones need no more.
func (e *jsonEntry) reset() {
	clear(e.Params)
	*e = jsonEntry{Params: e.Params, Primary: jsonMetric{Raw: e.Primary.Raw[:0]}, last: e.last, paramSets: e.paramSets}
}

func (e *jsonEntry) result() (Result, error) {
	mode, knownMode := parseMode(e.Mode)
	switch {
	case e.Benchmark == "":
		return Result{}, errors.New(`this object has no "benchmark"; a JMH result file is an array of objects that each have one`)
	case !knownMode:
		return Result{}, fmt.Errorf("%.200s: %w", e.Benchmark, modeError(e.Mode))
	case !e.Primary.Score.present || e.Primary.Unit == "":
		return Result{}, fmt.Errorf(`%.200s has no "primaryMetric" with a "score" and a "scoreUnit"`, e.Benchmark)
	}
	r := Result{
		ID:      ID{Name: e.Benchmark, Mode: mode, Params: e.params(), Threads: e.Threads.count()},
		Primary: e.metric(e.Primary),
		Form:    FormJSON,
		Setup:   e.setup(),
	}
	r.Primary.Unit = primaryUnit(mode, r.Primary.Unit)
	if mode == SampleTime && e.Primary.Histogram.samples == 0 {
		r.Primary.Count = 0 // the score rests on the sampled calls, which old files do not count
	}
	for label, m := range e.Secondary {
		r.addSecondary(label, e.metric(m))
	}
	return r, nil
}

var paramSeed = maphash.MakeSeed()

func (e *jsonEntry) params() map[string]string {
	if len(e.Params) == 0 {
		return nil
	}
	if e.paramSets == nil {
		e.paramSets = map[uint64]map[string]string{}
	}
	var hash uint64
	for name, value := range e.Params {
		hash += maphash.Comparable(paramSeed, [2]string{name, value})
	}
	if !maps.Equal(e.paramSets[hash], e.Params) {
		e.paramSets[hash] = maps.Clone(e.Params)
	}
	return e.paramSets[hash]
}

func (e *jsonEntry) setup() Setup {
	s := &e.last
	share := func(last *string, text jsonText) {
		if *last != string(text) {
			*last = string(text)
		}
	}
	share(&s.JMH, e.JMH)
	share(&s.JDK, e.JDK)
	share(&s.VM, e.VMName)
	if !slices.Equal(e.JVMArgs, s.Options) {
		s.Options, s.Flags = slices.Clip(e.JVMArgs), slices.Clip(publicFlags(e.JVMArgs))
	}
	if warmup := (Warmup{e.Warmups.count(), seconds(string(e.WarmupTime))}); !e.Warmups.present {
		s.Warmup = nil
	} else if s.Warmup == nil || *s.Warmup != warmup {
		s.Warmup = new(warmup)
	}
	s.Forks, s.Iterations, s.IterationSeconds, s.BatchSize = e.Forks.count(), e.Iterations.count(), seconds(string(e.Time)), e.BatchSize.count()
	return *s
}

func (e *jsonEntry) metric(from jsonMetric) Metric {
	m := Metric{Unit: standardUnit(from.Unit), Score: from.Score.number(), Error: from.Error.number()}
	if from.Histogram.samples > 0 {
		m.setForks(from.Histogram.means)
		m.Count = int64(min(from.Histogram.samples, 1<<53))
	} else {
		m.setForks(from.Raw.clone())
	}
	// Off the JVM, kotlinx-benchmark writes JMH's layout without forks and threads.
	if !e.Forks.present && !e.Threads.present && e.JMH == "" && e.Time != "" {
		m.ErrorLevel = 0.95
	}
	return m
}

// jsonParams takes any scalar for a value.
type jsonParams map[string]string

func (p *jsonParams) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	switch token, err := dec.ReadToken(); {
	case err != nil || token.Kind() == 'n':
		return err
	case token.Kind() != '{':
		return errors.New("want an object")
	}
	var id ID
	for dec.PeekKind() != '}' {
		var name, value jsonText
		if err := name.UnmarshalJSONFrom(dec); err != nil {
			return err
		}
		if err := value.UnmarshalJSONFrom(dec); err != nil {
			return err
		}
		id.setParam(string(name), string(value))
	}
	*p = id.Params
	_, err := dec.ReadToken()
	return err
}

// jsonText is a string, or another scalar where a tool has retyped one.
type jsonText string

func (t *jsonText) UnmarshalJSONFrom(dec *jsontext.Decoder) error {
	token, err := dec.ReadToken()
	switch kind := token.Kind(); {
	case err != nil:
		return err
	case kind == '[' || kind == '{':
		return errors.New("want a string")
	case kind != 'n':
		*t = jsonText(token.String())
	}
	return nil
}

// jsonNumber is a number, or a string such as "NaN" or "+INF".
type jsonNumber struct {
	value   float64
	present bool
}

func (n *jsonNumber) UnmarshalJSON(text []byte) (err error) {
	n.value, err = parseNumber(text)
	n.present = true
	return err
}

func (n jsonNumber) number() Number {
	if !n.present {
		return Unknown()
	}
	return finite(n.value)
}

func (n jsonNumber) count() int { return wholeNumber(n.value) }
