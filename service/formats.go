package service

import "rollcall/service/internal/analysis"

// XLSXFormat is the ExportFormat of an Excel workbook, whose ids are text cells. It holds at most 1,048,575 users.
const XLSXFormat = analysis.XLSXFormat
