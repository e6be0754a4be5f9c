package policy

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jmhgate/jmhgate/jmh"
)

func TestBuildSettingsAsAListOrAsTyped(t *testing.T) {
	for _, args := range []string{`-Pbenchmark "-Dname=a b"`, `[-Pbenchmark, -Dname=a b]`} {
		text := "build:\n  dir: java\n  args: " + args + "\ndisregard: [/tools/, '**/*.sh']\nrules:\n- name: Cache.*\n  always: true\n"
		got, err := Load(Sources{Dir: checkout(t, DefaultFile, text)})
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(Build{Dir: "java", Args: []string{"-Pbenchmark", "-Dname=a b"}}, got.Build); diff != "" {
			t.Error(diff)
		}
		if diff := cmp.Diff([]string{"tools", "**/*.sh"}, got.Disregard); diff != "" {
			t.Error(diff)
		}
		if !got.For(jmh.ID{Name: "a.Cache.evict"}).Always || got.For(jmh.ID{Name: "a.Other.evict"}).Always {
			t.Error("always must mark the benchmarks of its rule and no others")
		}
	}
}

func TestBuildSettingsThatCannotWork(t *testing.T) {
	wantError(t, Sources{Dir: checkout(t, DefaultFile, "build:\n  command: make\n  args: -j2\n")}, ":2: command replaces the build tool")
	wantError(t, Sources{Dir: checkout(t, DefaultFile, "disregard: 'a[b'\n")}, `:1: "a[b" is not a path or a glob`)
}
