package importer

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// These match a header as headerWords spells it.
var (
	// identifying headers stand over ids, codes and ways to reach a person, which are neither to be added up nor to split by.
	identifying = regexp.MustCompile(`\b(ids?|uid|uuid|guid|key|token|hash|sku|ip|url|referrer|phone|mobile|tel|e ?mail|zip|postcode|postal|isbn|barcode)\b` +
		`|\b(order|user|item|product|session|device|invoice|transaction|trace|open|union)id\b|\b(no|num|number|nr|ref)$|^(order|invoice|session)$` +
		`|编号|单号|流水|序号|卡号|账号|手机|电话|邮箱|邮编|身份证|条码|编码|标识|地址`)
	// unsummable headers stand over numbers whose sum means nothing.
	unsummable = regexp.MustCompile(`\b(year|month|week|day|date|hour|at|ts|timestamp|age|version|build|code|type|status|method|level|rank|rate|ratio|percent|pct` +
		`|avg|average|balance|lat|latitude|lon|lng|longitude)\b|%|年份|月份|日期|年龄|版本|类型|状态|方式|等级|排名|率|占比|平均|余额|经度|纬度`)
	amountHeader = regexp.MustCompile(`\b(amounts?|amt|revenue|price|(sub)?total|value|cost|spend|spent|sales|paid|payment|fees?|tax|profit|income|refund|gmv|money` +
		`|dollars?|usd|eur|cny|rmb|qty|quantity|count|units|items|number of|num|duration|seconds|minutes|score|points|coins)\b` +
		`|额|价|费|收入|营收|实付|实收|应付|利润|成本|数量|件数|时长|积分|得分|金币`)
	propertyHeader = regexp.MustCompile(`\b(platform|os|version|channel|source|medium|campaign|category|type|status|method|device|browser|currency|variant|plan)\b` +
		`|平台|系统|版本|渠道|来源|类型|类别|分类|品类|类目|方式|状态|终端|设备|浏览器|币种`)
	// profileHeader stands over what describes a user, and so suits a dimension.
	profileHeader = regexp.MustCompile(`\b(city|country|province|region|gender|sex|age)\b|城市|国家|省份|地区|性别|年龄`)

	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	wordGap   = regexp.MustCompile(`[^\p{L}\p{N}%]+`)
	// idLike matches a long number, a hash or UUID, an address, and a phone number.
	idLike = regexp.MustCompile(`^(\D{0,8}\d{8,}|0\d+|[0-9a-fA-F-]{16,}|.+@.+|\w+://.*|\+?\(?\d{1,4}\)?([ -]?\d{3,4}){2,3}[ -]?\d{3,4})$`)
)

// headerWords gives "order total" for orderTotal, Order_Total and cart.order-total.
func headerWords(header string, nested bool) string {
	if nested {
		header = header[strings.LastIndexByte(header, '.')+1:]
	}
	header = wordStart.ReplaceAllString(norm.NFKC.String(shorten(header)), "$1 $2")
	return strings.TrimSpace(wordGap.ReplaceAllString(strings.ToLower(header), " "))
}

// A column without a telling header suits a property if it has no more values than mostLikelyValues, each of which comes likelyRepeats times on average.
const (
	mostLikelyValues = 20
	likelyRepeats    = 3
)

// mostProposed is how many amounts, and how many properties, an event may have.
const mostProposed = 10

// likely proposes columns as amounts and as properties, by their positions from 1. It passes over those that have another use.
func (l layout) likely(columns []Column) (amounts, properties []int) {
	for column, c := range columns[:min(len(columns), l.width)] {
		words := headerWords(c.Header, l.nested[column])
		switch {
		case c.IsKey(), identifying.MatchString(words), personal.MatchString(headerKey(c.Header)):
		case l.most(column, idLike.MatchString), l.most(column, isPlainDate), l.most(column, isClock):
		case l.suitsAmount(column, words):
			amounts = append(amounts, c.Position)
		case l.suitsProperty(column, words):
			properties = append(properties, c.Position)
		}
	}
	return amounts[:min(len(amounts), mostProposed)], properties[:min(len(properties), mostProposed)]
}

// suitsAmount wants numbers, and either a header that says so or the look of money: a currency, or cents.
func (l layout) suitsAmount(column int, words string) bool {
	numbers, money, others := 0, 0, 0
	reader := amountColumn{namedColumn: namedColumn{column: column}}
	for i := range l.data {
		switch f, _, err := reader.figure(&l.data[i]); {
		case err != nil:
			others++
		case f.digits != "":
			numbers++
			if f.currency != (currency{}) || strings.LastIndexAny(f.digits, ".,") == max(len(f.digits)-len(".00"), 0) {
				money++
			}
		}
	}
	return numbers > others && !unsummable.MatchString(words) && (amountHeader.MatchString(words) || 2*money > numbers)
}

// suitsProperty wants values that rows share, and either a header that says so or a few words that keep coming back.
func (l layout) suitsProperty(column int, words string) bool {
	var values []string
	for _, r := range l.data {
		if cell := r.cell(column); cell != "" {
			if strings.ContainsAny(cell[:1], "{[") {
				return false
			}
			values = append(values, cell)
		}
	}
	filled := len(values)
	slices.Sort(values)
	distinct := len(slices.Compact(values))
	if propertyHeader.MatchString(words) {
		return filled > 0 && (filled < fewestToTell || 2*distinct <= filled)
	}
	return distinct > 1 && distinct <= min(mostLikelyValues, filled/likelyRepeats) && !l.most(column, hasDigit) && !profileHeader.MatchString(words)
}
