// Package analysis draws the pages that ask a question about users, their answers
// wherever those are shown, and the pages of saved audiences.
package analysis

import (
	"rollcall/views/layout"
	"rollcall/views/paths"
	"rollcall/views/ui"
)

var (
	overviewSection = layout.Section{
		Group: layout.AnalyseGroup,
		Path:  paths.Overview,
		Title: "Overview",
		Lead:  "How many users, day by day.",
		Glyph: ui.TrendGlyph,
	}
	retentionSection = layout.Section{
		Group: layout.AnalyseGroup,
		Path:  paths.Retention,
		Title: "Retention",
		Lead:  "How many of each cohort come back.",
		Glyph: ui.CohortsGlyph,
	}
	audienceSection = layout.Section{
		Group: layout.UsersGroup,
		Path:  paths.Audience,
		Title: "Audience",
		Lead:  "Count the users who meet every condition.",
		Glyph: ui.PeopleGlyph,
	}
	trendSection = layout.Section{
		Group: layout.AnalyseGroup,
		Path:  paths.Trend,
		Title: "Trend",
		Lead:  "Compare events, segments and periods over time.",
		Glyph: ui.GrowthGlyph,
	}
	breakdownSection = layout.Section{
		Group: layout.AnalyseGroup,
		Path:  paths.Breakdown,
		Title: "Breakdown",
		Lead:  "Which values or pages the users divide among.",
		Glyph: ui.BarsGlyph,
	}
	funnelSection = layout.Section{
		Group: layout.AnalyseGroup,
		Path:  paths.Funnel,
		Title: "Funnel",
		Lead:  "How many get from each step to the next.",
		Glyph: ui.FunnelGlyph,
	}
	lifecycleSection = layout.Section{
		Group: layout.AnalyseGroup,
		Path:  paths.Lifecycle,
		Title: "Lifecycle",
		Lead:  "Who is new, who stayed, who came back and who left.",
		Glyph: ui.CycleGlyph,
	}
	stickinessSection = layout.Section{
		Group: layout.AnalyseGroup,
		Path:  paths.Stickiness,
		Title: "Stickiness",
		Lead:  "On how many days users are active.",
		Glyph: ui.HistogramGlyph,
	}
	streaksSection = layout.Section{
		Group: layout.AnalyseGroup,
		Path:  paths.Streaks,
		Title: "Streaks",
		Lead:  "How many days in a row users have kept it up.",
		Glyph: ui.BoltGlyph,
	}
	overlapSection = layout.Section{
		Group: layout.UsersGroup,
		Path:  paths.Overlap,
		Title: "Overlap",
		Lead:  "Who is in both, and who in only one.",
		Glyph: ui.OverlapGlyph,
	}
	audiencesSection = layout.Section{
		Group: layout.UsersGroup,
		Path:  paths.Audiences,
		Title: "Saved audiences",
		Lead:  "Define a set of users once, and use its name in any question.",
		Glyph: ui.BookmarkGlyph,
	}
	membersSection = layout.Section{
		Group: layout.UsersGroup,
		Path:  paths.Members,
		Title: "Members",
		Lead:  "The users behind a number.",
		Glyph: ui.ListGlyph,
	}
	userSection = layout.Section{
		Group: layout.UsersGroup,
		Path:  paths.User,
		Title: "User",
		Lead:  "All that is stored of one user.",
		Glyph: ui.PersonGlyph,
	}
)

// Sections lists this package's entries in the sidebar.
func Sections() []layout.Section {
	return []layout.Section{
		overviewSection, trendSection, retentionSection, breakdownSection, funnelSection, lifecycleSection, stickinessSection, streaksSection,
		audienceSection, overlapSection, audiencesSection, membersSection, userSection,
	}
}

// ReportSection is the section of the page on which a report of an analysis is asked.
// It is zero for an analysis that cannot be saved.
func ReportSection(analysis string) layout.Section { return reportPages[analysis] }

// reportPages has the page of each analysis that can be saved.
var reportPages = map[string]layout.Section{
	"count": audienceSection, "narrowing": audienceSection, "overlap": overlapSection, "overview": overviewSection,
	"trend": trendSection, "retention": retentionSection, "breakdown": breakdownSection, "funnel": funnelSection,
	"lifecycle": lifecycleSection, "stickiness": stickinessSection, "streaks": streaksSection,
}
