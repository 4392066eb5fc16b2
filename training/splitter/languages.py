"""Values in many languages: names and addresses from Faker, and phrases from Django's translations."""

import gettext
import re
from importlib.resources import files

from babel import Locale
from faker import Faker

LOCALES = {
    locale[:2]: locale
    for locale in (
        "en_US de_DE fr_FR es_ES pt_BR it_IT nl_NL pl_PL ru_RU ja_JP zh_CN ko_KR sv_SE da_DK fi_FI cs_CZ hu_HU tr_TR "
        "ro_RO uk_UA el_GR id_ID vi_VN he_IL ar_AA hi_IN th_TH"
    ).split()
}
_PROVIDERS = {
    "person": "name",
    "given": "first_name",
    "family": "last_name",
    "city": "city",
    "region": "administrative_unit",
    "org": "company",
    "job": "job",
    "street": "street_address",
    "postcode": "postcode",
    "phone": "phone_number",
    "email": "free_email",
    "domain": "domain_name",
    "url": "uri",
    "user": "user_name",
    "file": "file_name",
    "path": "file_path",
    "ip": "ipv4",
    "word": "word",
}
_VALUES = 600
_TEMPLATE = re.compile(r"[%{<\n]")


def language_values() -> dict[str, dict[str, list[str]]]:
    """For each language, the values of each role."""
    values = {}
    for language, locale in LOCALES.items():
        faker = Faker(locale)
        faker.seed_instance(0)
        pools = {
            role: [" ".join(getattr(faker, provider)().split()) for _ in range(_VALUES)]
            for role, provider in _PROVIDERS.items()
            if hasattr(faker, provider)
        }
        pools["country"] = sorted(Locale(language).territories.values())
        pools["language"] = sorted(Locale(language).languages.values())
        phrases = _phrases({"zh": "zh_Hans", "pt": "pt_BR"}.get(language, language))
        if phrases:
            sentences = [text for text in phrases if text[-1] in ".。" and 15 < len(text) < 130]
            short = [text for text in phrases if len(text) < 45 and not re.search(r"[.:(。：]", text)]
            pools["sentence"] = sentences
            pools["description"] = [text[:-1] for text in sentences if len(text) < 80]
            pools["heading"] = [text[0].upper() + text[1:] for text in short]
        values[language] = pools
    return values


def _phrases(language: str) -> list[str]:
    phrases: set[str] = set()
    for path in sorted(files("django").glob(f"**/locale/{language}/LC_MESSAGES/*.mo")):
        with path.open("rb") as catalog:
            phrases.update(gettext.GNUTranslations(catalog)._catalog.values())
    return sorted(text.strip() for text in phrases if len(text.strip()) > 2 and not _TEMPLATE.search(text))
