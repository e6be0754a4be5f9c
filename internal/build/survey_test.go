package build

import "testing"

func TestChooseJDK(t *testing.T) {
	const wrapper, workflow = "gradle/wrapper/gradle-wrapper.properties", ".github/workflows/ci.yml"
	for _, tc := range []struct {
		files files
		want  int
	}{
		{files{"pom.xml": "<maven.compiler.source>1.8</maven.compiler.source><source>src/jmh</source>"}, 21},
		{files{"pom.xml": "<release>22</release>"}, 25},
		{files{"pom.xml": "<release>26</release>"}, 26},
		{files{"lib/build.gradle.kts": "JavaLanguageVersion.of(25)"}, 25},
		{files{".java-version": "1.8\r\n", "pom.xml": ""}, 8},
		{files{".sdkmanrc": "maven=3.9.9\njava=17.0.9-tem\n"}, 17},
		{files{".tool-versions": "java temurin-11.0.21+9\n"}, 11},
		{files{wrapper: `distributionUrl=https\://example.invalid/gradle-7.6.4-bin.zip`}, 17},
		{files{wrapper: `distributionUrl=https\://example.invalid/gradle-6.9-all.zip`}, 11},
		{files{wrapper: `distributionUrl=https\://example.invalid/gradle-8.10-bin.zip`}, 21},
		{files{"project/build.properties": "sbt.version=1.8.2"}, 17},
		{files{workflow: "matrix:\n  java: [ 1.8, '11' ]\n  java-version: ${{ matrix.java }}"}, 11},
		{files{workflow: "  java-version: 11", "pom.xml": "<java.version>17</java.version>"}, 21},
	} {
		if got := chooseJDK(tc.files); got != tc.want {
			t.Errorf("%q: got %d, want %d", tc.files, got, tc.want)
		}
	}
}
