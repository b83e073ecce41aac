package cli

import (
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/alecthomas/kong"
	"github.com/rivo/uniseg"

	"rollcall/locale"
)

func chineseApp(t *testing.T, stdout io.Writer) (*app, *kong.Kong) {
	chinese, err := locale.All().Named("zh-CN")
	if err != nil {
		t.Fatal(err)
	}
	a := &app{stdout: stdout, stderr: io.Discard, language: chinese}
	parser, err := a.newParser(t.Context(), new(commands))
	if err != nil {
		t.Fatal(err)
	}
	parser.Exit = func(int) {}
	return a, parser
}

func TestTheLanguageIsFoundAnywhereOnALine(t *testing.T) {
	t.Setenv("LANG", "zh_CN.UTF-8")
	for _, c := range []struct{ variable, line, want string }{
		{"", "count signin", "en"},
		{"", "--lang zh-CN", "zh-CN"},
		{"", "trend --help --lang=zh-CN", "zh-CN"},
		{"", "help trend --lang zh", "zh-CN"},
		{"", "count --nonsense --lang zh_cn", "zh-CN"},
		{"", "count --lang zh --lang en", "en"},
		{"", "count --where=--lang zh", "en"},
		{"", "count -- --lang zh", "en"},
		{"", "count --lang --help", "en"},
		{"", "count --lang", "en"},
		{"zh", "count signin", "zh-CN"},
		{"klingon", "count signin --lang en", "en"},
	} {
		t.Setenv("ROLLCALL_LANG", c.variable)
		if got, err := chooseLanguage(strings.Fields(c.line)); err != nil || got.Tag.String() != c.want {
			t.Errorf("%s, with the variable %q, gave %v, %v; want %s", c.line, c.variable, got, err, c.want)
		}
	}
}

func TestHelpIsAskedForInSeveralWays(t *testing.T) {
	for line, want := range map[string]string{
		"": "--help", "help": "--help", "--lang zh": "--lang zh --help", "--lang=zh help tag add": "--lang=zh tag add --help",
		"help trend --lang zh": "trend --lang zh --help", "count help": "count help", "--lang": "--lang",
	} {
		if got := strings.Join(withHelpAsFlag(strings.Fields(line)), " "); got != want {
			t.Errorf("%q became %q; want %q", line, got, want)
		}
	}
}

func TestEveryHelpIsInChineseAndFitsTheScreen(t *testing.T) {
	t.Setenv("COLUMNS", "80")
	var out strings.Builder
	a, parser := chineseApp(t, &out)
	sentence := regexp.MustCompile(`\b[A-Z][a-z]+(:|( [a-z]+){2})|[a-z]\.(\s|$)`)
	for _, node := range append(commandsUnder(parser.Model.Node), parser.Model.Node) {
		for _, entry := range slices.Concat(argumentEntries(node), commandEntries(node), flagEntries(node)) {
			for _, text := range []string{a.language.Say(entry.group), a.language.Say(entry.help)} {
				if !strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
					t.Errorf("%s %s has no Chinese: %q", node.FullPath(), entry.name, text)
				}
			}
		}
		out.Reset()
		_, _ = parser.Parse(append(strings.Fields(node.Path()), "--help")) // it goes on where the program would exit
		if !strings.HasPrefix(out.String(), "用法："+node.FullPath()) {
			t.Errorf("the help of %s is %q", node.FullPath(), out.String())
		}
		for line := range strings.Lines(out.String()) {
			if typed := strings.HasPrefix(line, "    rollcall ") || strings.HasPrefix(line, "用法："); !typed && (sentence.MatchString(line) || uniseg.StringWidth(line) > 80) {
				t.Errorf("the help of %s has English or is too wide: %q", node.FullPath(), line)
			}
		}
	}
}

func TestLinesBreakByWidthOnScreen(t *testing.T) {
	for text, want := range map[string]string{
		"一二三四五六七": "一二三四五|六七", "一二三四五。六": "一二三四|五。六", "一二三 --dry-run 四": "一二三|--dry-run|四",
		"见 https://example.com/a-b": "见|https://example.com/a-b", "one two three": "one two|three", "": "",
	} {
		if got := strings.Join(wrap(text, 10), "|"); got != want {
			t.Errorf("got %q; want %q", got, want)
		}
	}
}

func TestUsageErrorsInChinese(t *testing.T) {
	for _, c := range []struct{ variable, line, want string }{
		{"", "retension", "没有“retension”这个命令，是否想输入 retention？（用法见 rollcall --help）"},
		{"", "--format json", "缺少命令"},
		{"", "token", "token 缺少子命令，请使用 add、list 或 remove（用法见 rollcall token --help）"},
		{"", "count", "count 缺少 <q>"},
		{"", "account add", "account add 缺少 --role=viewer|editor|admin 和 <name>"},
		{"", "count a b", "多余的参数“b”"},
		{"", "count a -- --to", "多余的参数“--to”"},
		{"", "count -- a --to", "多余的参数“--to”"},
		{"", "count a --wher=b", "没有 --wher 这个选项，是否想输入 --where？"},
		{"", "count a --to", "--to 缺少取值"},
		{"", "count a --to --from today", "--to 缺少取值"},
		{"", "demo --users many", "--users 须为有效范围内的整数，不能是“many”"},
		{"", "serve --cache-size=lots", "--cache-size：“lots”不是有效的大小"},
		{"", "serve --trust-proxy here", "--trust-proxy：“here”不是 IP 地址"},
		{"", "serve --log-level loud", "--log-level 只能是 debug、info、warn 或 error，不能是“loud”"},
		{"", "configure a --no-hourly=maybe", "--no-hourly 只能是 true 或 false"},
		{"", "compare a --commands del", "--commands 只能是 unlink 或 expire，不能是“del”"},
		{"", "count a -hx", "无法解析命令行：unknown flag -x"},
		{"0", "catalog", "ROLLCALL_MAX_NAMES：“0”不是正整数"},
	} {
		t.Setenv("ROLLCALL_MAX_NAMES", c.variable)
		dropEmptyVariables()
		a, parser := chineseApp(t, io.Discard)
		_, err := parser.Parse(strings.Fields(c.line))
		if err == nil {
			t.Fatalf("%s was not refused", c.line)
		}
		if got := a.language.Say(a.errorWords(a.usageError(err))); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s says %q; want %q", c.line, got, c.want)
		}
	}
}
