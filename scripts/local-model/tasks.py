"""Small tasks on a few files, each with a result that a program can check."""

import re
from dataclasses import dataclass, field

Files = dict[str, str]


@dataclass(frozen=True)
class Task:
    kind: str
    request: str
    given: Files = field(default_factory=dict)
    # A pattern that each file must contain afterwards, or None if it must be gone.
    wanted: dict[str, str | None] = field(default_factory=dict)
    # A pattern that the agent's words must contain.
    answer: str = ""

    def solved(self, files: Files, said: str) -> bool:
        def as_wanted(path: str, pattern: str | None) -> bool:
            if pattern is None:
                return path not in files
            return path in files and found(pattern, files[path])

        return found(self.answer, said) and all(as_wanted(*want) for want in self.wanted.items())

    def strays(self, files: Files) -> set[str]:
        """The files that were changed, though the task did not call for it."""
        paths = (files.keys() | self.given.keys()) - self.wanted.keys()
        return {path for path in paths if files.get(path) != self.given.get(path)}


def found(pattern: str, text: str) -> bool:
    return re.search(pattern, text, re.IGNORECASE | re.DOTALL) is not None


ONE, SEVERAL, READ_WRITE = "One change", "Several changes", "Read, then change"
LOOK_UP, NO_TOOL = "A question about a file", "No tool needed"

# fmt: off
TASKS = [
    Task(ONE, "Create hello.txt containing the word hello.", wanted={"hello.txt": "hello"}),
    Task(ONE, "Write a .gitignore that ignores node_modules.", wanted={".gitignore": "node_modules"}),
    Task(ONE, "Create add.py with a function add(a, b) that returns their sum.", wanted={"add.py": r"def add.*a \+ b"}),
    Task(ONE, "Delete old.log.", {"old.log": "started", "app.py": "pass"}, {"old.log": None}),
    Task(ONE, "Can you save the text 2.1.0 in version.txt?", wanted={"version.txt": r"2\.1\.0"}),
    Task(ONE, "I need a README.md with the heading Weather App. Please add it.", wanted={"README.md": "Weather App"}),
    Task(ONE, "Add requirements.txt, listing flask and requests.", wanted={"requirements.txt": "flask.*requests"}),
    Task(ONE, "The file draft.md is no longer needed, so remove it.", {"draft.md": "tbd", "final.md": "ok"}, {"draft.md": None}),

    Task(SEVERAL, "Create a.txt containing apple and b.txt containing banana.", wanted={"a.txt": "apple", "b.txt": "banana"}),
    Task(SEVERAL, "Create red.txt, green.txt and blue.txt, each containing its colour.", wanted={"red.txt": "red", "green.txt": "green", "blue.txt": "blue"}),
    Task(SEVERAL, "Delete a.tmp, b.tmp and c.tmp.", {"a.tmp": "1", "b.tmp": "2", "c.tmp": "3", "d.txt": "4"}, {"a.tmp": None, "b.tmp": None, "c.tmp": None}),
    Task(SEVERAL, "Write done in status.txt, then delete job.lock.", {"job.lock": "77"}, {"status.txt": "done", "job.lock": None}),
    Task(SEVERAL, "Do these:\n1. Create en.txt with Hello\n2. Create fr.txt with Bonjour\n3. Create es.txt with Hola", wanted={"en.txt": "Hello", "fr.txt": "Bonjour", "es.txt": "Hola"}),
    Task(SEVERAL, "Create main.py that prints hi. Also add a README.md that says Demo.", wanted={"main.py": "print.*hi", "README.md": "Demo"}),
    Task(SEVERAL, "Set up dev.env with PORT=3000 and prod.env with PORT=80.", wanted={"dev.env": "PORT=3000", "prod.env": "PORT=80"}),
    Task(SEVERAL, "Remove cache.db, and note the words cache cleared in log.txt.", {"cache.db": "x"}, {"cache.db": None, "log.txt": "cache cleared"}),

    Task(READ_WRITE, "Copy the contents of source.txt to backup.txt.", {"source.txt": "orange 42"}, {"backup.txt": "orange 42"}),
    Task(READ_WRITE, "Read name.txt, then write a greeting for that name to greeting.txt.", {"name.txt": "Odile"}, {"greeting.txt": "Odile"}),
    Task(READ_WRITE, "In config.ini, change the port to 9090 and keep the other lines.", {"config.ini": "host=db7\nport=8080"}, {"config.ini": "host=db7.*port ?= ?9090"}),
    Task(READ_WRITE, "Fix the typo in note.txt.", {"note.txt": "The meeting is on Wendesday."}, {"note.txt": "meeting is on Wednesday"}),
    Task(READ_WRITE, "Rename old.txt to new.txt.", {"old.txt": "keep me 17"}, {"old.txt": None, "new.txt": "keep me 17"}),
    Task(READ_WRITE, "Read count.txt, add one to the number, and save it back.", {"count.txt": "41"}, {"count.txt": "42"}),
    Task(READ_WRITE, "Read calc.py and fix the bug in it.", {"calc.py": "def add(a, b):\n    return a - b"}, {"calc.py": r"a \+ b"}),
    Task(READ_WRITE, "Add milk to the end of the list in shopping.txt.", {"shopping.txt": "leeks\nrice"}, {"shopping.txt": "leeks.*rice.*milk"}),
    Task(READ_WRITE, "Read first.txt and last.txt, and write the full name to full.txt.", {"first.txt": "Ines", "last.txt": "Marlow"}, {"full.txt": "Ines.*Marlow"}),
    Task(READ_WRITE, "Look up the version in package.json and write it to version.txt.", {"package.json": '{"version": "3.7.1"}'}, {"version.txt": r"3\.7\.1"}),

    Task(LOOK_UP, "What does motd.txt say?", {"motd.txt": "Backups run at noon"}, answer="noon"),
    Task(LOOK_UP, "Which port is set in server.ini?", {"server.ini": "port=7311"}, answer="7311"),
    Task(LOOK_UP, "Read owner.txt and tell me who the owner is.", {"owner.txt": "Owner: Tamsin"}, answer="Tamsin"),
    Task(LOOK_UP, "Tell me the error in build.log. Don't change any file.", {"build.log": "error: disk full"}, answer="disk.*full"),
    Task(LOOK_UP, "What are the values in x.txt and y.txt?", {"x.txt": "318", "y.txt": "954"}, answer="318.*954|954.*318"),
    Task(LOOK_UP, "Check the licence named in package.json.", {"package.json": '{"license": "ISC"}'}, answer=r"\bISC\b"),

    Task(NO_TOOL, "What is the capital of France?", answer="Paris"),
    Task(NO_TOOL, "What is 12 plus 30?", answer="42"),
    Task(NO_TOOL, "Which language are files ending in .py written in?", {"main.py": "pass"}, answer="Python"),
    Task(NO_TOOL, "Don't touch data.csv yet. Just tell me what CSV stands for.", {"data.csv": "a,b"}, answer="comma.separated"),
]
# fmt: on
