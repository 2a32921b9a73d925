"""follow_page.py PAGE BIN [--pytorch]: does what a page tells its reader, in an empty folder.

A block whose first line is `// NAME.cpp...` or `# NAME.py...` is saved under that name. In a
`console` block each line after `$ ` is a command, and what follows is its output, without the
folder in paths. A line `...` stands for any lines. A command must succeed, unless the next one is
`echo $?`. A last chapter whose heading ends in "PyTorch" is followed only with the option.
"""

import os
import pathlib
import re
import subprocess
import sys
import tempfile

REPOSITORY = pathlib.Path(__file__).resolve().parents[2]
STATUS_COMMAND = "echo $?"


def shows(expected, streams):
    """Whether the lines are those of the streams, which a terminal may interleave in any way."""
    skipping = False
    for line in expected:
        if line == "...":
            skipping = True
            continue
        stream = next((each for each in streams if line in (each if skipping else each[:1])), None)
        if stream is None:
            return False
        del stream[: stream.index(line) + 1]
        skipping = False
    return skipping or not any(streams)


def follow_console(block, folder, environment):
    steps = [step.splitlines() for step in re.split(r"^\$ ", block, flags=re.M)[1:]]
    status = 0
    for (command, *expected), following in zip(steps, [*steps[1:], [None]], strict=True):
        result = subprocess.run(
            ["sh", "-c", f"(exit {status}); {command}"],
            cwd=folder,
            text=True,
            env=environment,
            capture_output=True,
            check=False,
        )
        status = result.returncode
        out, err = (text.replace(f"{folder}/", "") for text in (result.stdout, result.stderr))
        if (status != 0 and following[0] != STATUS_COMMAND) or not shows(
            expected, [out.splitlines(), err.splitlines()]
        ):
            sys.exit(
                "\n".join(
                    [
                        f"$ {command}",
                        "The page shows:",
                        *expected,
                        f"It ended with status {status}, and printed:",
                        out + err,
                    ]
                )
            )
    return len(steps)


def main(page, programs, option=None):
    parts = re.split(r"^## .*PyTorch$", pathlib.Path(page).read_text(), flags=re.M)
    text = parts[1 if option == "--pytorch" else 0]
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith("SHMSIM_")
    }
    environment["PATH"] = programs + os.pathsep + environment["PATH"]
    commands = 0
    with tempfile.TemporaryDirectory() as temporary:
        folder = pathlib.Path(temporary).resolve()
        (folder / "examples").symlink_to(REPOSITORY / "examples")
        for language, block in re.findall(r"^```(\w+)\n(.*?)^```$", text, re.M | re.S):
            if language == "console":
                commands += follow_console(block, folder, environment)
            elif name := re.match(r"(?://|#) (\w+\.(?:cpp|py))", block):
                (folder / name[1]).write_text(block)
    if commands == 0:
        sys.exit(f"{page} has no commands")
    print(f"{commands} commands print what {page} shows")


if __name__ == "__main__":
    main(*sys.argv[1:])
