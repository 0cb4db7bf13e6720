"""This module settles verdicts in rounds. A round tries one candidate for each open signature.

A trial relies on other signatures, as a sum relies on a cast. It hopes for their present candidates, and counts only if
those pass too. So a server on which the first candidates are right needs one round.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field

from planner.probing.answers import normalized
from planner.probing.dialect import ProbedDialect, Verdict
from planner.probing.trials import Part, Query, Rows, Selected, Source, difference, parts_of, shared_query
from planner.sql.dialect import Refusal
from planner.types import INT
from workbench.plugin.connector import DatabaseError

_AT_ONCE = 4
_MOST_SHARING = 40
_LONGEST_REASON = 160


@dataclass
class _Trial:
    hopes: dict[str, int] = field(default_factory=dict)  # It took these candidates for the open signatures.
    parts: Sequence[Part] = ()
    fault: str | None = None


class Prober:
    def __init__(self, dialect: ProbedDialect, fetch: Callable[[str], Rows]) -> None:
        self._dialect, self._query = dialect, fetch
        self.met_errors = False
        self._open: dict[str, int] = {}  # Each signature has the place of the candidate whose turn it is.
        self._settled: dict[str, Verdict] = {}
        self._reasons: dict[str, str] = {}
        self._faults: dict[str, str | None] = {}  # A query that was run in an earlier round is not run again.

    def settle(self, signatures: Iterable[str]) -> dict[str, Verdict]:
        """Returns the verdicts on these signatures, and on all that they rely on."""
        self._open = dict.fromkeys(signatures, 0)
        while self._open:
            trials: dict[str, _Trial] = {}
            while untried := [signature for signature in self._open if signature not in trials]:
                trials |= {signature: self._prepare(signature) for signature in untried}
            # Once a first candidate has failed, the trials that rely on its signature wait for the verdict.
            waiting = {name: trial for name, trial in trials.items() if not any(map(self._is_doubted, trial.hopes))}
            self._run((waiting := waiting or trials).values())
            self._conclude(waiting)
        return self._settled

    def _fetch(self, sql: str) -> Rows:
        try:
            return self._query(sql)
        except DatabaseError:
            self.met_errors = True
            raise

    def _is_doubted(self, signature: str) -> bool:
        return self._open[signature] > 0

    def _prepare(self, signature: str) -> _Trial:
        trial = _Trial()

        def hope(other: str) -> Verdict:
            if other in self._settled:
                return self._settled[other]
            choice = self._open.setdefault(other, 0)
            trial.hopes |= {} if other == signature else {other: choice}
            return Verdict(choice)

        try:
            trial.parts = parts_of(signature, self._dialect.hoping(hope, on_trial=signature))
        except Refusal as refusal:
            trial.fault = refusal.reason.split(": ", 1)[-1] if " cannot compute " in refusal.reason else refusal.reason
        return trial

    def _run(self, trials: Iterable[_Trial]) -> None:
        owners = {part: trial for trial in trials for part in trial.parts}
        sharing: dict[Source, list[Selected]] = defaultdict(list)
        for part in (part for part in owners if isinstance(part, Selected)):
            sharing[part.source].append(part)

        def fail(part: Part, fault: str | None) -> None:
            owners[part].fault = owners[part].fault or fault

        def run_shared(parts: Sequence[Selected]) -> None:
            if not (parts := [part for part in parts if not owners[part].fault]):
                return
            try:
                rows = self._fetch(shared_query(parts, self._dialect))
            except (DatabaseError, Refusal) as error:
                if len(parts) == 1:
                    fail(parts[0], f"{parts[0].text} fails: {_brief(error)}")
                else:
                    run_shared(parts[: len(parts) // 2])
                    run_shared(parts[len(parts) // 2 :])
                return
            for at, part in enumerate(parts, 1):
                fail(part, difference(part, {normalized(row[0], INT): row[at] for row in rows}))

        def run_alone(query: Query) -> None:
            if not owners[query].fault:
                if query.sql not in self._faults:
                    self._faults[query.sql] = self._fault_of(query)
                fail(query, self._faults[query.sql])

        chunks = [
            each[at : at + _MOST_SHARING] for each in sharing.values() for at in range(0, len(each), _MOST_SHARING)
        ]
        with ThreadPoolExecutor(_AT_ONCE) as pool:
            runs = [pool.submit(run_shared, chunk) for chunk in chunks]
            runs += [pool.submit(run_alone, part) for part in owners if isinstance(part, Query)]
            try:
                for run in runs:
                    run.result()
            finally:
                pool.shutdown(cancel_futures=True)

    def _fault_of(self, query: Query) -> str | None:
        try:
            rows = self._fetch(query.sql)
        except DatabaseError as error:
            return query.judge and f"{query.text} fails: {_brief(error)}"
        return query.judge(rows) if query.judge else f"{query.text} does not raise, as it does in Spark"

    def _conclude(self, trials: dict[str, _Trial]) -> None:
        passed = {signature for signature, trial in trials.items() if not trial.fault}
        while unfounded := {signature for signature in passed if not trials[signature].hopes.keys() <= passed}:
            passed -= unfounded
        faulty = [signature for signature, trial in trials.items() if trial.fault]
        failed = [signature for signature in faulty if trials[signature].hopes.keys() <= passed]
        for signature in passed:
            self._settled[signature] = Verdict(self._open.pop(signature))
        # Signatures that rely on one another fail together. The one that relies on the least takes the blame.
        for signature in failed or ([] if passed else sorted(faulty, key=lambda each: len(trials[each].hopes))[:1]):
            reason = self._reasons.setdefault(signature, trials[signature].fault or "")
            self._open[signature] += 1
            if self._open[signature] == len(self._dialect.candidates(signature)):
                self._settled[signature] = Verdict(None, reason)
                del self._open[signature]


def _brief(error: Exception) -> str:
    text = " ".join(str(error).split())
    return text if len(text) <= _LONGEST_REASON else text[: _LONGEST_REASON - 3] + "..."
