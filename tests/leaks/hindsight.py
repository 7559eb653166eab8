"""Source files, and ways to rewrite in them all that a vote on some day may not know."""

import csv
import datetime as dt
import json
from random import Random

from lxml import etree

from whipgraph.demo import Size, generate

SIZE = Size(members=14, bills=12, debates=8, speakers=5)


def edit_json(path, change):
    record = json.loads(path.read_text())
    change(record)
    path.write_text(json.dumps(record))


class House:
    """``data.json`` files. Two members' terms are in no file, so only their votes show that they sit."""

    @staticmethod
    def write(folder):
        generate(folder, SIZE)
        edit_json(folder / "house/legislators.json", lambda people: [people.pop(0), people.pop(0)])
        return folder / "house"

    @staticmethod
    def rewrite(folder, day):
        def vote(record):
            if record["date"][:10] >= str(day):
                lists = record["votes"]
                voters = sorted((v for voters in lists.values() for v in voters), key=lambda v: v["id"])
                stranger = {
                    "id": "Z999999",
                    "display_name": "Newt",
                    "party": voters[0]["party"],
                    "state": "ZZ",
                }
                turncoats = [voter | {"party": "Whig"} for voter in voters[3:5]]
                record["votes"] = {"Yea": [stranger, *turncoats], "Nay": voters[5:]}
                record["result"] = "Failed" if record["result"] == "Passed" else "Passed"

        def bill(record):
            record["cosponsors"].append({"bioguide_id": "Z900009", "name": "Late", "sponsored_at": str(day)})
            if record["summary"]["date"] >= str(day):
                record["summary"]["text"] = "It was defeated."
            record["status"] = "ENACTED:SIGNED"
            record["titles"].append({"as": "enacted", "title": "The Triumph Act", "type": "short"})
            record["short_title"] = "The Triumph Act"

        def amendment(record):
            record["description"] = "Amendment sought to do what the House would not."

        for name, change in (("votes", vote), ("bills", bill), ("amendments", amendment)):
            for path in folder.glob(f"*/{name}/**/data.json"):
                edit_json(path, change)


class Commons:
    @staticmethod
    def write(folder):
        generate(folder, SIZE)
        return folder / "commons"

    @staticmethod
    def rewrite(folder, day):
        for path in folder.glob("debates*.xml"):
            if path.name[7:17] > str(day):
                path.unlink()
            elif path.name[7:17] == str(day):
                tree = etree.parse(path)
                division = tree.find("division")
                ayes, noes = division.findall("mplist")
                voters = [*ayes, *noes]
                for voter in voters:
                    voter.getparent().remove(voter)
                for place, voter in enumerate(reversed(voters[4:])):
                    side = ayes if place % 2 else noes
                    voter.set("vote", side.get("vote"))
                    side.append(voter)
                division.find("divisioncount").attrib.update({"ayes": str(len(ayes)), "noes": str(len(noes))})
                after = etree.fromstring(etree.tostring(tree.find("speech[@person_id]")))
                after.set("id", after.get("id").rsplit(".", 2)[0] + ".99.0")
                after[:] = [etree.fromstring("<p>I warmly welcome the result, and support it.</p>")]
                tree.getroot().append(after)
                tree.write(path)


class Council:
    """One table of votes, with no members, no terms and no absentees."""

    @staticmethod
    def write(folder):
        random, rows = Random(0), []
        for number in range(24):
            day, mover = dt.date(2024, 1, 8) + dt.timedelta(weeks=number // 2), random.randrange(9)
            for seat in range(9):
                vote = "yes" if (seat < 5) == (mover < 5) or random.random() < 0.2 else "no"
                about = [number, day, f"Motion {number}", f"c{mover + 1}"]
                if random.random() < 0.85:
                    rows.append([*about, f"c{seat + 1}", "Oak" if seat < 5 else "Elm", vote])
        Council._save(folder, rows)
        return folder

    @staticmethod
    def rewrite(folder, day):
        rows = list(csv.reader((folder / "votes.csv").read_text().splitlines()))[1:]
        earlier = [row for row in rows if row[1] < str(day)]
        today = [[*row[:6], "no" if row[6] == "yes" else "yes"] for row in rows if row[1] == str(day)]
        kept = [row for row in today if row[4] not in ("c1", "c2", "c6")]
        Council._save(folder, [*earlier, *kept, [*kept[0][:4], "c99", "Elm", "excused"]])

    @staticmethod
    def _save(folder, rows):
        folder.mkdir(exist_ok=True)
        with (folder / "votes.csv").open("w", newline="") as file:
            heading = ["roll_call_id", "date", "question", "mover", "member_id", "party", "vote"]
            csv.writer(file).writerows([heading, *rows])
