"""A model's form, written as nested calls. The things get their ids when it is put together."""


def thing(quote, noun=None, **fields):
    """A keyword that is a link, such as `near=thing("TV")`, places it."""
    return {"quote": quote, "noun": noun or quote.lower(), **fields}


def clause(kind, quote, *things, **fields):
    things = [thing(one) if isinstance(one, str) else one for one in things]
    return {"kind": kind, "quotes": quote.split("|"), "things": things, **fields}


def form(*clauses, idle=""):
    things = []

    def number(one):
        links = {key: value for key, value in one.items() if isinstance(value, dict | tuple)}
        placed = [
            {"link": link, "of": [*map(number, of if isinstance(of, tuple) else [of])]}
            for link, of in links.items()
        ]
        own = {key: value for key, value in one.items() if key not in links}
        things.append({"id": len(things) + 1, "placed": placed, **own})
        return len(things)

    numbered = [one | {"things": [*map(number, one["things"])]} for one in clauses]
    return {"things": things, "clauses": numbered, "idle": idle.split("|"), "problem": ""}


STEERING = "Go to the sofa, steering clear of the stairs."
TO_THE_SOFA = clause("goto", "Go to the sofa", "sofa")
STEERING_FORM = form(TO_THE_SOFA, clause("avoid_near", "steering clear of the stairs", "stairs"))
