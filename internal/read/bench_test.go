package read

import (
	"os"
	"strings"
	"testing"
)

// summary is an ordinary closing message of about 2 KB.
func summary(b *testing.B) string {
	data, err := os.ReadFile("testdata/summary.md")
	if err != nil {
		b.Fatal(err)
	}
	return string(data)
}

func BenchmarkReadMessage(b *testing.B) {
	for _, c := range []struct{ name, text string }{
		{"short", "The models are in place. Now I'll add the routes."},
		{"2KB", summary(b)},
		{"chinese", strings.Repeat("配置文件已经更新，所有测试均已通过。我把超时改成了 30 秒，并且补充了文档。\n", 18)},
		{"10MB", strings.Repeat(summary(b), 5000)},
		{"10MB of marks", strings.Repeat("\"(", 5<<20)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				ReadMessage(c.text)
			}
		})
	}
}
