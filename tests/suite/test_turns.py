"""--turns, by which two processes alternate their runs."""

import socket

import support


def converse(probes, name_filter, answer):
    """What the program said, its exit status and its output, when `answer` replies to each line."""
    ours, theirs = socket.socketpair()
    flags = (f"--turns={theirs.fileno()}", "--benchmark_format=json")
    said = []
    with probes.start(name_filter, *flags, pass_fds=[theirs.fileno()]) as process:
        theirs.close()
        with ours, ours.makefile() as lines:
            for line in lines:
                said.append(line.split())
                if (reply := answer(said)) is None:
                    break
                ours.sendall(f"{reply}\n".encode())
        stdout, stderr = process.communicate()
    return said, process.returncode, support.Result.parse(stdout), stderr


def test_the_other_program_decides_the_number_of_runs(probes):
    said, status, result, _ = converse(
        probes, "Twice|Refuse", lambda said: "stop" if len(said) == 13 else "go"
    )
    assert status == 0
    assert [words[0] for words in said] == ["case", "more", "more", *["enough"] * 10, "case"]
    assert (said[0][1], said[1][1]) == ("Twice/manual_time", "0")
    times = sorted(int(words[1]) for words in said[2:13])
    row = result.row("Twice")  # it was right in each new place too
    assert (row["iterations"], row["real_time"], row["verified"]) == (11, times[5], True)


def test_a_closed_socket_keeps_the_finished_rows(probes):
    def answer(said):
        return None if said[-1][1].startswith("Last") else "stop" if said[-1][0] == "enough" else "go"

    _, status, result, stderr = converse(probes, "Copy|Last", answer)
    assert (status, result.names) == (2, ["Copy/n:1000"])
    assert "closed the socket" in stderr
