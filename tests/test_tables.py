"""A table of any format gives the same rows, each read with its labels, units and scale."""

import datetime

import pytest
from openpyxl.styles import Font

from askance.documents import formats
from askance.evidence.excerpts import as_read
from tests.documents import GRID, flowed_pdf, opendocument, word, word_markup, workbook

DAMS = [["Dam", "Opened", "Height (m)"], ["Orne dam", "1987", "30.5"], ["Vire dam", "1992", "45"]]
READ = ["Dam: Orne dam; Opened: 1987; Height: 30.5 m.", "Dam: Vire dam; Opened: 1992; Height: 45 m."]
MERGED = ["School: Alder; Year: 2020; Pupils: 410.", "School: Alder; Year: 2021; Pupils: 455."]


def lines(rows, separator=",", edge=""):
    return "".join(f"{edge}{separator.join(row)}{edge}\n" for row in rows)


def markup(rows, row="<tr>{}</tr>", cell="<td>{}</td>"):
    return "".join(row.format("".join(map(cell.format, cells))) for cells in rows)


def piped(rows):
    return lines([rows[0], ["---"] * len(rows[0]), *rows[1:]], " | ", "|")


def word_cell(text, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:tc>"


def odt_table(rows):
    cells = markup(
        rows, "<table:table-row>{}</table:table-row>", "<table:table-cell><text:p>{}</text:p></table:table-cell>"
    )
    return f"<table:table>{cells}</table:table>"


CONTROLLED = markup(DAMS, "<w:tr>{}</w:tr>", f"<w:sdt><w:sdtContent>{word_cell('{}')}</w:sdtContent></w:sdt>")
SAVED = {
    "a.csv": lines(DAMS),
    "semicolons.csv": lines(DAMS, ";").replace("30.5", "30,5"),
    "declared.csv": "sep=|\n" + lines(DAMS, "|"),
    "quoted.csv": lines(DAMS, '", "', '"').replace("\n", "\r\n").encode("utf-8-sig"),
    "blank.csv": "\n,,,\n" + lines([["", *row, ""] for row in DAMS]).replace("\n", "\n,,,,\n"),
    "repeated.csv": lines([*DAMS[:2], DAMS[0], DAMS[2]]),
    "units.csv": lines([["Dam", "Opened", "Height"], ["", "", "m"], *DAMS[1:]]),
    "a.tsv": lines(DAMS, "\t").encode("utf-16"),
    "tabs.txt": lines(DAMS, "\t"),
    "piped.txt": piped(DAMS),
    "aligned.txt": lines(DAMS, "    "),
    "a.md": piped(DAMS),
    "cells.html": f"<table>{markup(DAMS)}</table>",
    "layout.html": f"<table><tr><td><table>{markup(DAMS[:1], cell='<th>{}')}{markup(DAMS[1:])}</table></table>",
    "a.docx": word("", table=DAMS),
    "controls.docx": word_markup(f"<w:tbl>{CONTROLLED}</w:tbl>"),
    "a.odt": opendocument(odt_table(DAMS)),
    "a.xlsx": workbook([DAMS[0], [], ["Orne dam", 1987, 30.5], ["Vire dam", 1992, 45]]),
    "ruled.pdf": flowed_pdf(DAMS, style=GRID),
    "inner-lines.pdf": flowed_pdf(DAMS, style=[("INNERGRID", *GRID[0][1:])]),
    "columns.pdf": flowed_pdf(DAMS, style=[("BOX", *GRID[0][1:]), ("LINEAFTER", *GRID[0][1:])]),
    "unruled.pdf": flowed_pdf(DAMS, style=[("ALIGN", (1, 0), (-1, -1), "RIGHT")]),
    "wrapped.pdf": flowed_pdf([[cell.replace(" ", "\n") for cell in row] for row in DAMS]),
}


@pytest.fixture
def readings(read):
    return lambda name, content: [each.reading for each in read(name, content) if each.reading]


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, name):
    assert [each.reading for each in read(name, SAVED[name])] == READ


def test_a_row_is_quoted_as_it_stands_with_its_place(read):
    first, _ = read("a.csv", "Dams of Arlo,,\n\n" + lines(DAMS))[1:]
    assert (first.text, first.place, as_read([first])) == ("Orne dam\t1987\t30.5", "row 4", f"Dams of Arlo: {READ[0]}")


def test_a_merged_cell_stands_in_each_of_its_rows(readings):
    rows = [["School", "Year", "Pupils"], ["Alder", "2020", "410"], ["", "2021", "455"]]
    cells = [[word_cell(cell, "" if cell else "<w:vMerge/>") for cell in row] for row in rows]
    spanned = '<table:table-cell table:number-rows-spanned="2"><text:p>Alder'
    covered = "<table:table-cell><text:p></text:p></table:table-cell>"
    files = {
        "a.html": f"<table>{markup(rows)}".replace("<td>Alder", "<td rowspan=2>Alder").replace("<td></td>", ""),
        "a.docx": word_markup(f"<w:tbl>{markup(cells, '<w:tr>{}</w:tr>', '{}')}</w:tbl>"),
        "a.odt": opendocument(
            odt_table(rows)
            .replace("<table:table-cell><text:p>Alder", spanned)
            .replace(covered, "<table:covered-table-cell/>")
        ),
        "a.xlsx": workbook(rows, lambda sheet: sheet.merge_cells("A2:A3")),
        "a.pdf": flowed_pdf(rows, style=[*GRID, ("SPAN", (0, 1), (0, 2))]),
    }
    assert {name: readings(name, content) for name, content in files.items()} == dict.fromkeys(files, MERGED)


def test_a_head_over_several_columns_labels_each(readings):
    body = [["Arlo", "12", "14", "3", "4"], ["Bern", "22", "24", "5", "6"]]
    heads = "<tr><th rowspan=2>Town<th colspan=2>Births<th colspan=2>Deaths<tr><th>2020<th>2021<th>2020<th>2021"
    expected = "Town: Arlo; Births, 2020: 12; Births, 2021: 14; Deaths, 2020: 3; Deaths, 2021: 4."
    assert readings("a.html", f"<table>{heads}{markup(body)}")[0] == expected
    assert readings("a.csv", "Town,Births,,Deaths,\n,2020,2021,2020,2021\n" + lines(body))[0] == expected


@pytest.mark.parametrize(
    ("table", "first"),
    [
        ("Orne dam,1987,30 m\nVire dam,1992,45 m", "Orne dam: 1987, 30 m."),
        ("Orne dam,France,concrete\nVire dam,Spain,earth", "Orne dam: France, concrete."),
        ("Name,Role,Town\nAda Quill,mayor,Arlo", "Name: Ada Quill; Role: mayor; Town: Arlo."),
        ("Architect,Ada Quill\nOpened,1987\nHeight,30 m", "Architect: Ada Quill."),
        ("Opened,1987\nStaff,30\nVisitors,4000", "Opened: 1987."),
        ("Town,Residents\nArlo,23000", "Town: Arlo; Residents: 23000."),
        ("Year,Event\n1987,The dam opened\n1990,It leaked", "Year: 1987; Event: The dam opened."),
        (",2022,2023\nStaff,30,34", "Staff; 2022: 30; 2023: 34."),
        (",Norvel,Kestra\nFounded,1990,2005\nStaff,90,650", "Founded; Norvel: 1990; Kestra: 2005."),
        ("2001,8140\n2011,9360", "2001: 8140."),
    ],
)
def test_the_cells_decide_whether_there_is_a_header(readings, table, first):
    assert readings("a.csv", table)[0] == first


@pytest.mark.parametrize(
    ("remark", "head", "row", "expected"),
    [
        ("(in thousands of dollars)", "2023", ("Revenue", "48,500"), "Revenue; 2023: $48.5 million."),
        ("£m", "2023", ("Profit", "(1,200)"), "Profit; 2023: negative £1.2 billion."),
        ("All figures in thousands.", "Visitors", ("Arlo", "12"), "Arlo; Visitors: 12,000."),
        (
            "(in millions, except per share)",
            "2023",
            ("Earnings per share", "$1.25"),
            "Earnings per share; 2023: $1.25.",
        ),
        ("(€000, except passengers)", "2023", ("Passengers", "912"), "Passengers; 2023: 912."),
        ("(in thousands)", "Founded", ("Arlo", "1987"), "Arlo; Founded: 1987."),
        ("", "Sales (€ bn)", ("Arlo", "2.5"), "Arlo; Sales: €2.5 billion."),
        ("", "2023", ("Turnout (%)", "61.5"), "Turnout; 2023: 61.5%."),
        ("", "Population (m)", ("Arlo", "6"), "Arlo; Population (m): 6."),
        ("Water came in thousands of homes.", "Homes", ("Arlo", "12"), "Arlo; Homes: 12."),
    ],
)
def test_a_figure_is_read_with_its_unit_and_scale(readings, remark, head, row, expected):
    assert readings("a.md", f"{remark}\n\n{piped([['', head], row])}") == [expected]


def test_a_table_inside_a_cell_keeps_the_name_of_its_row(readings):
    inner = markup([["Year", "Pupils"], ["2020", "410"]])
    outer = f"<table><tr><th>School<th>Town<th>Roll<tr><td>Alder<td>Arlo<td><table>{inner}</table></table>"
    assert readings("a.html", outer) == ["School: Alder; Town: Arlo.", "Alder, Roll: Year: 2020; Pupils: 410."]


@pytest.mark.parametrize("cell", ["th", "td"])
def test_an_infobox_has_rows_whatever_its_tags(readings, cell):
    box = f'<table class="infobox"><tr><th colspan=2>Orne<tr><{cell}>Opened<td>1987<tr><{cell}>Owner<td>Arlo</table>'
    assert readings("a.html", box) == ["Opened: 1987.", "Owner: Arlo."]


def test_a_sheet_can_hold_two_tables_and_shows_figures_as_excel_does(readings):
    def dress(sheet):
        sheet["B2"].number_format, sheet["C2"].number_format = "0.0%", "[$£-809]#,##0.00"
        sheet["C6"].font = Font(strike=True)

    rows = [["Dam", "Full", "Cost", "Day"], ["Orne", 0.615, 4500, datetime.date(1987, 5, 3)], [], ["Ferries"]]
    assert readings("a.xlsx", workbook([*rows, ["Ship", "Seats", "Fare"], ["Petrel", 80, 34]], dress)) == [
        "Dam: Orne; Full: 61.5%; Cost: £4,500.00; Day: 3 May 1987.",
        "Ferries: Ship: Petrel; Seats: 80.",
    ]


@pytest.mark.parametrize("style", [GRID, ()], ids=["ruled", "unruled"])
def test_a_table_keeps_its_header_over_a_pdfs_pages(read, style):
    rows = [["Gauge", "Built", "Depth (m)"], *([f"Gauge {n}", "1950", str(n)] for n in range(90))]
    found = read("a.pdf", flowed_pdf(rows, style=style))
    assert len(found) == 90 and (found[-1].reading, found[-1].page) == ("Gauge: Gauge 89; Built: 1950; Depth: 89 m.", 3)


def test_a_wide_row_comes_in_parts_that_each_name_it(readings):
    found = readings("a.csv", lines([["Town", *(f"Count {n}" for n in range(99))], ["Arlo", *map(str, range(99))]]))
    assert len(found) > 1 and all(each.startswith("Town: Arlo; ") for each in found) and "Count 98: 98." in found[-1]


@pytest.mark.parametrize(
    ("table", "cause"),
    [("Town;Area\nArlo;1,234", "which decimal mark"), ("Town,Area,Rank\nArlo,1,234,2\nBern,9,1", "Row 2 of")],
)
def test_a_table_that_could_mean_two_things_names_the_cause(write, table, cause):
    [document] = formats.read(write("a.csv", table))
    assert cause in document.warning


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [("$48.5 million in 2023", "supported"), ("$41.2 million in 2023", "contradicted")],
)
def test_a_claim_is_held_to_its_own_cell(check, claim, verdict):
    rows = [["", "2022", "2023"], ["Revenue", "41,200", "48,500"], ["Costs", "3,100", "4,400"]]
    report = f"# Norvel Ltd\n\nIn thousands of dollars\n\n{piped(rows)}"
    assert [each.verdict for each in check(f"Norvel Ltd had revenue of {claim}.", ("a.md", report))] == [verdict]


def test_a_scale_reaches_the_figures_that_it_is_about(readings):
    year = piped([["", "Year ended 31 December 2025"], ["Revenue", "48,500"]])
    assert readings("a.md", f"(in thousands of euros)\n\n{year}") == [
        "Revenue; Year ended 31 December 2025: €48.5 million."
    ]
    zoo = piped([["Zoo", "Visitors", "Keepers"], ["Alby", "120", "45"]])
    assert readings("a.md", f"Notes.\n\n## Visitors (thousands)\n\n{zoo}") == [
        "Zoo: Alby; Visitors: 120,000; Keepers: 45."
    ]


def test_tables_side_by_side_stay_apart(readings):
    found = readings("a.csv", "Town,People,,River,Length\nBrill,900,,Tane,41\n")
    assert found == ["Town: Brill; People: 900.", "River: Tane; Length: 41."]


def test_a_box_in_a_cell_counts_only_if_it_is_ticked(readings):
    table = "Service,Yes,No\nDentistry,☐,☒\nSurgery,☒,☐\nOptics,☐,☐\n"
    assert readings("a.csv", table) == ["Service: Dentistry; No.", "Service: Surgery; Yes."]
