package lifetime

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	chineseForm    = regexp.MustCompile(`^(` + number + `) *(\p{Han}+)$`)
	chineseForever = []string{"永久", "永久保留", "永久有效", "永不", "永不过期", "不过期"}
	chineseUnits   = map[string]string{
		"秒": "s", "秒钟": "s", "分": "m", "分钟": "m", "小时": "h", "个小时": "h",
		"天": "d", "日": "d", "周": "w", "星期": "w", "个星期": "w", "年": "y",
	}
)

// fromChinese rewrites a lifetime that is typed in Chinese as English has it. Any other text stays as it is.
func fromChinese(typed string) string {
	if slices.Contains(chineseForever, typed) {
		return forever
	}
	parts := chineseForm.FindStringSubmatch(typed)
	if parts == nil {
		return typed
	}
	if parts[2] == "个月" { // 12月 alone is December
		// A month is 30 days, but twelve of them are a year.
		months, _ := strconv.ParseInt(strings.ReplaceAll(parts[1], ",", ""), 10, 64)
		return strconv.FormatInt(months/12*365+months%12*30, 10) + "d"
	}
	if unit, known := chineseUnits[parts[2]]; known {
		return parts[1] + unit
	}
	return typed
}
