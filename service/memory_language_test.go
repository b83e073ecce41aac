package service_test

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"rollcall/locale"
	"rollcall/service"
)

func inChinese[T any](f *fixture, result T) T {
	f.t.Helper()
	chinese, err := locale.All().Named("zh-CN")
	f.must(err)
	return locale.Reworded(chinese, result)
}

func (f *fixture) expectChinese(texts ...string) {
	f.t.Helper()
	for _, text := range texts {
		if !strings.ContainsFunc(text, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
			f.t.Errorf("%q is not Chinese", text)
		}
	}
}

func TestAnAuditIsRewordedButForItsNamesAndCommands(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.record("catalog", "", "1")
	f.setBits("group:tmp", 0, 9000)
	english := f.audit()
	result := inChinese(f, english)
	f.expectFindings(result, "leftover group:tmp")
	found := result.Findings[0]
	f.expectChinese(found.Message, found.Remedy.Summary, found.Remedy.Direct.Text, found.Remedy.Steps[0].Text)
	f.expectChinese(slices.Concat(result.Notes, found.Remedy.Notes)...)
	if found.Command != english.Findings[0].Command || !strings.Contains(english.Findings[0].Remedy.Summary, "temporary result") {
		t.Errorf("the finding went from %+v to %+v", english.Findings[0], found)
	}
	for i, group := range result.Groups {
		if group.Own && group.Kind == "" {
			f.expectChinese(group.Name, group.Lifetime)
		} else if group.Name != english.Groups[i].Name {
			t.Errorf("the name %s became %s", english.Groups[i].Name, group.Name)
		}
	}
}

func TestAViewersAuditIsReworded(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("group:tmp", 0, 9000)
	restricted, err := f.Memory(service.WithoutIDs(t.Context()), service.MemoryRequest{})
	f.must(err)
	result := inChinese(f, restricted)
	f.expectChinese(result.Findings[0].Message, result.Findings[0].Key, result.Findings[0].Pattern)
	f.expectChinese(result.Notes...)
	for _, group := range result.Groups {
		if !group.Own {
			f.expectChinese(group.Pattern)
		}
	}
}

func TestTheCalculatorIsReworded(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	for _, ids := range []string{"1e6", "2^40"} {
		english, err := f.Calculator(t.Context(), service.CalculatorRequest{Users: "1000", Range: ids})
		f.must(err)
		result := inChinese(f, english)
		f.expectChinese(append(result.Notes, result.Layouts[0].Name)...)
		for _, layout := range result.Layouts {
			f.expectChinese(layout.Remark)
		}
	}
}

func TestProposalsAreReworded(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	f.setBits("sign:7:202611", 0, 3)
	f.setBits("sign:8:202611", 0, 3)
	f.setBits("sign:9:202612", 0, 3)
	proposal := inChinese(f, f.discover()).Proposals[0]
	f.expectChinese(proposal.Question, proposal.Choices[0].Label, proposal.Notes[0])
}
