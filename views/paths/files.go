package paths

import (
	"net/url"
	"strings"
)

// Workbook is the address of the Excel file that has the same table as the CSV file at an address: one of the API,
// which has the parameter format, or a share link's TileFile.
func Workbook(csv string) string {
	path, query, _ := strings.Cut(csv, "?")
	if query == "" {
		return strings.TrimSuffix(path, ".csv") + ".xlsx"
	}
	params, _ := url.ParseQuery(query) // it was made by Encode
	params.Set("format", "xlsx")
	return path + "?" + params.Encode()
}
