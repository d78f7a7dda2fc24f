"""One pass of the generator over a claim: what it would call the claim, and what its hidden states say."""

from askance.check import prompts
from askance.check.uncertainty import formulas
from askance.check.uncertainty.scores import ShownScores
from askance.errors import ModelError
from askance.models.protocols import Cancel, Models
from askance.models.store import fits

CALLS = ("True", "False")
# With less of the probability than this on the two calls, the model is saying something else.
_ON_TOPIC = 0.2


def has_heads(models: Models) -> bool:
    return fits.of_generator(models.chosen["generator"]).heads is not None


def scores(claim: str, models: Models, cancel: Cancel) -> ShownScores:
    prompt = prompts.belief(claim)
    if has_heads(models):
        found = models.generator.prompt_scores(prompt, CALLS, models.chosen["generator"].name, cancel)
        (true, false), (recall, right) = found.chances, map(formulas.sigmoid, found.scores)
        belief = true / (true + false) if true + false >= _ON_TOPIC else 0.5
        return ShownScores(belief, recall, formulas.beyond_guessing(right))
    true, false = models.generator.probabilities(prompt, CALLS, cancel)
    if true + false < _ON_TOPIC:
        raise ModelError("The model would not call the claim true or false.")
    return ShownScores(true / (true + false))
