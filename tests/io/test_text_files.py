import csv
import gzip

import numpy as np
import pytest

PLAIN = [(0, 1.5, 2.5), (1, 3.0, -4.25)]

SAVED_FORMS = {
    "header": "x,y\n1.5,2.5\n3,-4.25\n",
    "no header, no last newline": "1.5,2.5\n3,-4.25",
    "decimal commas": "x;y\n1,5;2,5\n3;-4,25\n",
    "decimal commas, no header": "1,5;2,5\n3,0;-4,25\n",
    "decimal commas and tabs": "x\ty\n1,5\t2,5\n3,0\t-4,25\n",
    "quoted decimal commas": 'x,y\n"1,5","2,5"\n3,"-4,25"\n',
    "bars": "x|y\n1.5|2.5\n3|-4.25\n",
    "aligned by spaces": "  1.5e+000   2.5\n 30.0e-001 -4.25  \n",
    "aligned by tabs": "1.5\t\t2.5\n3.0000000\t-4.25\n",
    "spaces and tabs": "x y\n1.5 \t2.5\n3\t -4.25\n",
    "spaces after commas": "x, y\n1.5, 2.5\n3, -4.25\n",
    "all quoted": '"x","y"\n"1.5","2.5"\n"3","-4.25"\n',
    "mixed line ends": "x,y\r\n1.5,2.5\r3,-4.25\n",
    "byte-order mark": "\ufeff1.5,2.5\n3,-4.25\n",
    "UTF-16": "x\ty\r\n1.5\t2.5\r\n3\t-4.25\r\n".encode("utf-16"),
    "comments": "# by us, today\nx,y\n1.5,2.5\n#9,9\n# a, b, c\n3,-4.25\n",
    "comments after values": "% MATLAB\n1.5 2.5 # first\n\n3 -4.25\n",
    "a comment of one word": "# Survey\n1.5 2.5\n3 -4.25\n",
    "a mark above a counter": "# x y\n0 1.5 2.5\n1 3 -4.25\n",
    "titles": "Survey, 2nd try\nRows:,2\n\nx,y\n1.5,2.5\n3,-4.25\n",
    "grouped columns": "Place,,Notes\nx,y,name\n1.5,2.5,a\n3,-4.25,b\n",
    "padded title": "Survey,,\n,,\nx,y,note\n1.5,2.5,a\n3,-4.25,\n",
    "title, no header": "The points of the survey\n1.5 2.5\n3 -4.25\n",
    "blank rows": "\nx,y\n1.5,2.5\n\n  \n,\n3,-4.25\n,\n\n",
    "trailing delimiters": "x;y;\n1.5;2.5;\n3;-4.25;\n",
    "Excel's hint": "sep=;\nx;y\n1.5;2.5\n3;-4.25\n",
    "text beside": 'x,name,y\n1.5,"a,\n""b""",2.5\n3,2024-01-02,-4.25\n',
    "dates and labels beside": "x,y,day,tag\n1.5,2.5,01.02.2024,1_2\n3,-4.25,13.02.2024,3_4\n",
    "other delimiters in text": "x;y;note\n1.5;2.5;a, b, c, d\n3;-4.25;e, f, g, h\n",
    "code fence": "```csv\nname,x,y\na,1.5\t,2.5\nb,3,-4.25\n```\n",
    "pandas index": ",x,y\n0,1.5,2.5\n1,3,-4.25\n",
    "pandas index and numbered columns": ",0,1\n0,1.5,2.5\n1,3,-4.25\n",
    "counter called index": "index,x,y\n0,1.5,2.5\n1,3,-4.25\n",
}


@pytest.mark.parametrize("form", SAVED_FORMS)
def test_saved_forms_give_the_clean_result(read, file, form):
    assert read(file(SAVED_FORMS[form])).rows == PLAIN


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "is empty"),
        ("\n \n# nothing\n", "has no rows"),
        ("x,y\n", "has no rows"),
        ("1,2\n3,4\n5,6\n7,8\n9,10,11\n", "line 5 has 3 values where 2"),
        ("x,y\n\n1,2\n# note\n3\n4,5\n", "line 5 has 1 value where 2"),
        ("1\n2,3\n4,5\n", "line 1 has 1 value where 2"),
        ("1,2,3\n4,5\n6,7\n", "line 1 has 3 values where 2"),
        ("1 2\n\n3 4 5\n6 7\n", "line 3 has 3 values where 2"),
        ("x,y\n1,2\n3,4\n" + "5," * 20 + "\n", "line 4 has too many values"),
        ("x,y\n5,2,3\n4,5,6\n", "line 2 has 3 values where 2"),
        ('n,x\na,1\n"b,2\nc,3\n', "line 3"),
        ("1.0,NA\n2,3\n4,5\n", "line 1, column 'x2': 'NA'"),
        ("x,y\n1,2\n3,oops\n5,6\n", "line 3, column 'y': 'oops'"),
        ('n,x\n"a\nb",1\n\nc,nan\n', "line 5, column 'x': 'nan'"),
        ("x,y\n1,2\n-inf,4\n", "line 3, column 'x': '-inf'"),
        ("x,y\n1,2\n#N/A,4\n", "line 3, column 'x': '#N/A'"),
        ("x,y\n1,2\n\u22123.5,4\n", "numbers must be saved plain"),
        ("x,y\n1,NaN\n", "line 2, column 'y': 'NaN'"),
        ("x,y\n1,2\n1_0,4\n", "line 3, column 'x': '1_0'"),
        ("OFF\n1 0 0\n1 2 3\n", "ending .off"),
        ("x,y\n1,2\n3,\n", "line 3, column 'y': the value is missing"),
        ('x,y\n"1,234.5",1\n"2,345.5",2\n', "line 2, column 'x': '1,234.5'"),
        ("x;y\n1,5;1.234\n2,5;3,5\n", "line 2, column 'y': '1.234'"),
        ("x,y\nmm,mm\n1,2\n3,4\n", "line 2, column 'x': 'mm'"),
        ("x;y\n1,234;2\n5,678;3\n", "--decimal"),
        ("x\n1,5\n2,5\n", "--delimiter"),
        ("1,5 2,5\n3,5 4,5\n", "'5 2'"),
        ("0,1,2\n0.5,0.1,0.2\n1.5,0.3,0.9\n", "line 1 is ambiguous"),
        ("n,x\na,1\nb,2\nTotal,3\n", "looks like totals"),
        ("t,x,y\n1,5,5\n2,7,1\n3,2,2\n", "'t' only counts the rows"),
        ("id,x\na,1\nb,2\na,3\n", "line 4, column 'id': duplicate id 'a'"),
        ("id,x\n1,1\n,2\n", "line 3, column 'id': the value is missing"),
        ("name,city\na,b\n", "no numeric column"),
        ("n,x\nZürich,1\n".encode("cp1252"), "--encoding"),
        (b"DATA\0\0\x01\x02", "the ending of its format"),
    ],
)
def test_faults_are_named(refusal, file, content, expected):
    message = refusal(file(content))
    assert expected in message
    assert "points.csv" in message


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        ("0,1\n1.5,2.5\n3,-4.25\n", {"header": "yes"}, PLAIN),
        ("0,1\n0.5,2.5\n", {"header": False}, [(0, 0, 1), (1, 0.5, 2.5)]),
        ("x;y\n1,500;2,500\n3;-4,250\n", {"decimal": ","}, PLAIN),
        ("1,5 2,5\n3 -4,25\n", {"decimal": ","}, PLAIN),
        ("1.5:2.5\n3:-4.25\n", {"delimiter": ":"}, PLAIN),
        ("2\n7,7,7\n1.5,2.5\n3,-4.25\n", {"skip": 2}, PLAIN),
        ("id,x\nZürich,1\n".encode("cp1252"), {"encoding": "cp1252"}, [("Zürich", 1)]),
        ("t,x\n1,5\n2,7\n3,2\n", {"id": 1}, [(1, 5), (2, 7), (3, 2)]),
        ("a,b,c\n1,2,3\n", {"columns": "3, A"}, [(0, 3, 1)]),
        ("x,y\n0,5\n1,7\n2,2\n", {}, [(0, 0, 5), (1, 1, 7), (2, 2, 2)]),
        ("ID,x\n007,1\n7,2\nNA,3\n", {}, [("007", 1), ("7", 2), ("NA", 3)]),
        ("id,x\n#ff0,1\n# note\n#0ff,2\n", {}, [("#0ff", 2), ("#ff0", 1)]),
        ("id,x\na\0b,1\n", {}, [("a\0b", 1)]),
        ("id,x\n9007199254740993,1\n", {}, [(9007199254740993, 1)]),
        ("# id x\n5 1.5\n3 2.5\n", {}, [(3, 2.5), (5, 1.5)]),
        ('"x" "y"\n"a b" 1 2\n"c" 3 4\n', {}, [("a b", 1, 2), ("c", 3, 4)]),
        ('"","x"\n"1",5.5\n"2",6.5\n', {}, [(1, 5.5), (2, 6.5)]),
        ("x,k\n9,a\noops,b\n10,a\n", {"where": "x > 9 AND k = 'a' -- why"}, [(2, 10)]),
        ("x,k\n1,007\n2,7\n", {"where": "k = '007'", "columns": "x"}, [(0, 1)]),
        ("id,g,x\n1,01,5\n1,1,6\n", {"by": "g"}, [(1, "01", 5), (1, "1", 6)]),
        ('id,v\na,"[1, 2]"\nb,"[3, 4.5]"\n', {}, [("a", 1, 2), ("b", 3, 4.5)]),
    ],
)
def test_options_and_ids(read, file, content, options, expected):
    assert read(file(content), **options).rows == expected


def test_the_whole_file_decides_types_and_faults(read, refusal, file):
    top = "id,x,y,z\n" + "".join(f"{i},{i % 7},2,\n" for i in range(30_000))
    assert read(file(top + "007,1.6,2.4,\n"), where="x = 1.6").rows == [("007", 1.6, 2.4)]
    assert "line 2, column 'z'" in refusal(file(top + "-1,1,2,3\n"))
    assert "line 30002 has 5 values" in refusal(file(top + "-1,1,2,,3\n"))


def test_a_glob_numbers_rows_in_the_order_of_the_names(read, refusal, file, tmp_path):
    file(gzip.compress(b"x,y\n3,-4.25"), "b.csv.gz")
    file("Title\n\nx,y\n1.5,2.5\n", "a.csv")
    assert read(tmp_path / "*.csv*").rows == PLAIN
    file("x,y\n\n1,?\n", "c.csv")
    assert "c.csv, line 3, column 'y'" in refusal(tmp_path / "*.csv*")
    file("y,x\n1,2\n", "c.csv")
    assert "c.csv has other columns" in refusal(tmp_path / "*.csv*")


def test_a_cut_archive_is_refused(refusal, file):
    assert "gzip" in refusal(file(gzip.compress(b"1,2\n" * 99)[:-9], "a.csv.gz"))


def test_odd_names(read, file):
    content = 'x1,grp,row,"se""lect, ; --",select,X1\n5,2,3,4,1,6\n'
    points = read(file(content, "it's [a] *?.CSV"), where='"select" = 1')
    assert points.rows == [(0, 5, 2, 3, 4, 1, 6)]
    assert points.columns[:5] == ["x1", "grp", "row", 'se"lect, ; --', "select"]


@pytest.mark.parametrize("seed", range(12))
def test_what_a_csv_writer_wrote_reads_back(read, tmp_path, seed):
    rng = np.random.default_rng(seed)
    letters = list("ab ,;|\t\n\"'#é")
    ids = ["".join(rng.choice(letters, 3)) + f"k{i}" for i in range(20)]
    values = rng.normal(size=(20, 1 + seed % 3)) * 10.0 ** rng.integers(-20, 20, size=(20, 1))
    rows = [(name, *point) for name, point in zip(ids, values.tolist(), strict=True)]
    with (tmp_path / "a.csv").open("w", newline="", encoding="utf-8") as text:
        writer = csv.writer(text, delimiter=",;\t|"[seed % 4], quoting=csv.QUOTE_NONNUMERIC)
        writer.writerows([["id", *"xyz"[: values.shape[1]]], *rows])
    assert sorted(read(tmp_path / "a.csv").rows) == sorted(rows)
