import pytest

from clbench_track.base.errors import TrackError
from clbench_track.results.model import Rate, Status
from clbench_track.results.read.files import read_file

HEADER = (
    "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,error_occurred,"
)
TABLE = f"""{HEADER}error_message,"n"
"sum/8",100,10.5,9,us,2e+09,,"say ""x""!",,,4
"sum/8",100,11.5,9,us,2e+09,,"say ""x""!",,,4
"sum/8_mean",2,11,9,us,2e+09,,,,,4
"sum/8_median",2,11,9,us,2e+09,,,,,4
"sum/8_stddev",2,0.7,0,us,0,,,,,0
"sum/8_cv",2,6e+06,0,us,0,,,,,0
"sum_BigO",,0.4,0.4,N,,,,,,
"sum_RMS",,0.05,0.05,,,,,,,
"bad",,,,,,,,true,"lost"
"half",,,,,,,,false,"no fp16"
"""


@pytest.fixture
def read(tmp_path):
    def read_text(text, clock="real_time"):
        (tmp_path / "run.csv").write_text(text)
        return read_file(tmp_path / "run.csv", clock)

    return read_text


@pytest.mark.parametrize(
    "text",
    [
        TABLE,
        TABLE.rstrip().replace("\n", "\r\n"),
        TABLE.replace(",", ";").replace(".", ","),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", "\t").replace('"n"', "a,b,c,d,e,f,g,h,i,j,k,l"),
        TABLE.replace(HEADER, HEADER.upper()),
        f"Running ./bench\n{TABLE}\n,,,\nDone\n",
    ],
    ids=["plain", "crlf", "spreadsheet", "tabs", "commas-in-a-name", "capitals", "logs"],
)
def test_csv_reads_like_json(read, text):
    rows = read(text).rows
    assert list(rows) == ["sum/8", "bad", "half"]
    assert (rows["sum/8"].time_ns, rows["sum/8"].rate, rows["sum/8"].label) == (
        11_000,
        Rate(2, "GB/s"),
        'say "x"!',
    )
    assert (rows["bad"].status, rows["bad"].message) == (Status.FAILED, "lost")
    assert (rows["half"].status, rows["half"].message) == (Status.SKIPPED, "no fp16")


def test_the_lines_above_the_table_give_the_context(read):
    run = read(f"2024-05-06T07:08:09+00:00\nRunning ./bench\ndevice: Some GPU\n{TABLE}")
    assert (run.device, run.date.isoformat()) == ("Some GPU", "2024-05-06T07:08:09+00:00")


def test_cpu_time_can_be_chosen(read):
    assert read(TABLE, "cpu_time").rows["sum/8"].time_ns == 9000


@pytest.mark.parametrize("last", ['"next', '"next"', '"next",100,10', '"next",100,"1,234",9,us,,,,,,4\n'])
def test_a_cut_or_ambiguous_row_is_refused(read, last):
    with pytest.raises(TrackError, match=r"run\.csv: line 12: "):
        read(TABLE + last)


def test_namesakes_stay_apart_and_joined_runs_do_not(read):
    header = "name,iterations,real_time\n"
    rows = read(f"{header}a,9000,1\nb,5,5\na,10,900\n").rows
    assert {name: row.time_ns for name, row in rows.items()} == {"a": 1, "a #2": 900, "b": 5}
    assert read(f"{header}a,90,10\n{header}a,80,12\n").rows["a"].samples_ns == (10, 12)
