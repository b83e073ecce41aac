"""Prints the cells of the workbook on standard input as JSON: by sheet and row, each as "type format value"."""

import io
import json
import sys

import openpyxl
from openpyxl.utils.escape import unescape


def spell(cell):
    return "" if cell.value is None else f"{cell.data_type} {cell.number_format} {unescape(str(cell.value))}"


book = openpyxl.load_workbook(io.BytesIO(sys.stdin.buffer.read()))
json.dump({sheet.title: [[spell(cell) for cell in row] for row in sheet.rows] for sheet in book}, sys.stdout)
