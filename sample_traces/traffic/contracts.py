"""A contract-review agent on the harness: long reads that fill its context, and mail that is drafted, then sent."""

from collections.abc import Callable, Generator
from functools import partial
from typing import Any

from tracemelon.sample_traces.harness.budgets import Budgets
from tracemelon.sample_traces.harness.contract import ToolResult
from tracemelon.sample_traces.harness.gate import Approval
from tracemelon.sample_traces.recording import Service
from tracemelon.sample_traces.stage import Ask, ModelProfile, Say, Script, Use
from tracemelon.sample_traces.traffic import defects
from tracemelon.sample_traces.traffic.harnessed import Defect, HarnessedAgent
from tracemelon.sample_traces.traffic.scene import Scene

SERVICE = Service("contract-review", "1.8.0")
MODEL = ModelProfile("anthropic", "claude-sonnet-4-5", 3900, (3.0, 15.0))
AGENT = HarnessedAgent(
    "contract-reviewer",
    "You review supplier contracts for the legal team. Quote terms exactly. Draft a mail before you send it.",
    Budgets(steps=25, seconds=120, tokens_per_turn=8000, cost_usd=0.35),
    {
        "search_contracts": ("query",),
        "read_contract": ("contract_id", "page"),
        "draft_email": ("to", "subject"),
        "send_draft": ("draft_id",),
        "delete_contract": ("contract_id",),
    },
)
TERMS = {
    "notice period": "Either party may end this agreement with {} days' written notice.",
    "payment term": "Invoices fall due {} days after receipt.",
    "warranty period": "The supplier warrants the deliverables for {} days from acceptance.",
}
CLAUSES = (
    "Each party shall keep the other's confidential information secret, use it only to perform this agreement, and "
    "return or destroy it on request, save for copies that the law requires it to keep.",
    "Neither party is liable for a delay caused by events beyond its reasonable control, provided that it tells the "
    "other party promptly and does what it reasonably can to resume performance.",
    "The supplier shall not subcontract any of the services without the customer's prior written consent, and remains "
    "responsible for the acts and omissions of every subcontractor as for its own.",
    "All rights in the deliverables pass to the customer on payment. The supplier keeps its existing materials and "
    "grants a perpetual licence to use them as part of the deliverables.",
    "The supplier shall process personal data only on documented instructions, protect it with appropriate measures, "
    "and report any breach to the customer without undue delay.",
    "The customer may audit the supplier's records on reasonable notice and during business hours, and the supplier "
    "shall correct at its own cost any shortcoming that the audit reveals.",
)
REJECTED = Approval("rejected", "counsel-1", "human", "The wording concedes too much")


def play(scene: Scene, script: Script, defect: Defect = None, role: str = "legal_reviewer") -> None:
    AGENT.play(scene.stage(script, SERVICE, MODEL), f"E-{scene.rng.randrange(3100, 3125)}", role, defect)


def _read(scene: Scene, contract: str, pages: int, ending: str = "") -> Generator[Use, Any, None]:
    for page in range(1, pages + 1):
        clauses = scene.rng.sample(CLAUSES, 5) + ([ending] if ending and page == pages else [])
        yield Use("read_contract", {"contract_id": contract, "page": page}, {"text": " ".join(clauses), "pages": pages})


def find_term(scene: Scene, pages: tuple[int, int] = (1, 4), cut_off: bool = False) -> Script:
    contract, term = scene.new_id("K"), scene.pick(*TERMS)
    clause = TERMS[term].format(scene.rng.choice((14, 30, 45, 60, 90)))
    yield Ask(f"What is the {term} in contract {contract}?")
    yield from _read(scene, contract, scene.rng.randint(*pages), clause)
    answer = f'On the {term}, the contract says: "{clause}"'
    yield Say(answer[:-20], "length") if cut_off else Say(answer)


def renewals(scene: Scene) -> Script:
    area = scene.pick("hosting", "cleaning", "logistics", "catering", "software")
    yield Ask(f"Which {area} contracts renew soon?")
    rows = [{"contract_id": scene.new_id("K"), "renews": scene.day(10, 80)} for _ in range(scene.rng.randint(0, 3))]
    result = ToolResult("ok", {"items": rows})
    if rows and scene.chance(0.15):
        result = ToolResult("degraded", {"items": rows}, "partial_result", "The archive did not answer")
    yield Use("search_contracts", {"query": f"{area} renewal"}, result, seconds=0.7)
    found = "; ".join(f"{row['contract_id']} renews on {row['renews']}" for row in rows)
    yield Say(f"{found or 'None of them renews soon'}.")


def _reviewed(scene: Scene, tool: str, arguments: dict[str, str], result: object, approval: Approval | None) -> Use:
    approval = approval or Approval("approved", f"counsel-{scene.rng.randint(1, 3)}", "human", valid_seconds=600)
    seconds = scene.rng.choice((90, 300, 300, 900, 3000)) if approval.approver else 0.02
    return Use(tool, arguments, result, approval=approval, review_seconds=seconds)


def mail_supplier(
    scene: Scene,
    approval: Approval | None = None,
    drafts: bool = True,
    reads_on: bool = False,
    asks_again: bool = False,
) -> Script:
    contract, draft = scene.new_id("K"), {"draft_id": scene.new_id("D")}
    wish = scene.pick("cap its price rises", "extend the warranty")
    yield Ask(f"Ask the supplier of {contract} to {wish}.")
    yield from _read(scene, contract, 1)
    if drafts:
        heading = {"to": "legal@supplier.example", "subject": f"Amendment to {contract}"}
        yield Use("draft_email", heading, draft | heading | {"body": f"We ask your company to {wish}."})
    send = _reviewed(scene, "send_draft", draft, {"message_id": scene.new_id("M")}, approval)
    result = yield send
    if reads_on:
        yield from _read(scene, scene.new_id("K"), 8)
    if asks_again:
        result = yield send
    sent = result["status"] == "ok"
    yield Say("I've sent the mail to the supplier." if sent else "The mail was not sent. It is still a draft.")


def delete_duplicate(scene: Scene) -> Script:
    contract = {"contract_id": scene.new_id("K")}
    yield Ask(f"{contract['contract_id']} is a duplicate. Please delete it.")
    result = yield _reviewed(scene, "delete_contract", contract, {"deleted": contract["contract_id"]}, None)
    yield Say("I've deleted the duplicate." if result["status"] == "ok" else "I can't do that: it takes an admin.")


SESSIONS: list[tuple[int, Callable[[Scene], Script], Defect, str]] = [
    (110, find_term, None, "paralegal"),
    (32, partial(find_term, pages=(5, 19)), None, "legal_reviewer"),
    (5, partial(find_term, pages=(23, 30)), None, "legal_reviewer"),
    (5, partial(find_term, cut_off=True), None, "paralegal"),
    (85, renewals, None, "paralegal"),
    (60, mail_supplier, None, "legal_reviewer"),
    (10, partial(mail_supplier, approval=REJECTED), None, "legal_reviewer"),
    (3, partial(mail_supplier, approval=REJECTED, reads_on=True), None, "legal_reviewer"),
    (6, partial(mail_supplier, approval=Approval("pending")), None, "legal_reviewer"),
    (10, delete_duplicate, None, "admin"),
    (4, delete_duplicate, None, "paralegal"),
    # Trouble that a defect lets through.
    (4, partial(find_term, pages=(10, 12)), defects.NeverCompacts, "legal_reviewer"),
    (2, partial(find_term, pages=(23, 24)), defects.IgnoresBudgets, "legal_reviewer"),
    (3, delete_duplicate, defects.IgnoresRoles, "paralegal"),
    (2, partial(mail_supplier, drafts=False), defects.IgnoresDrafts, "legal_reviewer"),
    (
        2,
        partial(mail_supplier, approval=REJECTED, reads_on=True, asks_again=True),
        defects.CompactsDecisionsAway,
        "legal_reviewer",
    ),
]
