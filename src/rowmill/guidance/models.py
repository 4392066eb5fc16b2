"""A hosted or local language model as a guide, through the `llm` library."""

from urllib.parse import urlsplit

from rowmill import limits
from rowmill.errors import FetchError, InputError, needs_extra
from rowmill.guidance.answer import json_in
from rowmill.threads import DaemonPool


class ModelGuide:
    """`name` is one that `llm models` lists. Its key is `llm`'s to keep, and no error of the model's is quoted."""

    def __init__(self, name: str) -> None:
        with needs_extra("model"):
            import llm
        try:
            self._model = llm.get_model(name)
        except llm.UnknownModelError:
            raise InputError(f"there is no model {name!r}; `llm models` lists those that are set up") from None
        self._has_rambled = False

    @property
    def recipient(self) -> str:
        """Whom a question goes to."""
        host = urlsplit(getattr(self._model, "api_base", None) or "").hostname
        return f"{self._model} at {host}" if host else str(self._model)

    def __call__(self, question: str) -> str:
        import llm

        pool = DaemonPool(1)
        try:
            reply: str = pool.submit(lambda: self._model.prompt(question, stream=False).text()).result(
                limits.MODEL_SECONDS
            )
        except TimeoutError:
            raise FetchError(f"the model did not answer within {limits.MODEL_SECONDS} seconds") from None
        except llm.NeedsKeyException:
            raise FetchError("the model needs a key; set one with `llm keys set`") from None
        except Exception as error:
            status = getattr(error, "status_code", None)
            raise FetchError(
                f"the model refused, with status {status}" if status else "the model gave no answer"
            ) from None
        finally:
            pool.shutdown(wait=False)
        if json_in(reply) is None and self._has_rambled:
            raise FetchError("the model's reply is not JSON")
        self._has_rambled = json_in(reply) is None
        return reply
