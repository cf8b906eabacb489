"""What the headings of people's own tables mean: a CRM's, an address book's or a publisher's."""

import re
from functools import lru_cache

from namedis.claims import PUBLISHED

_HEADINGS = {
    "id": """watch watchid customerid customerno customernumber clientid clientno clientnumber
        contactid recordid personid partyid memberid leadid crmid uid ref reference no number nr
        kundennummer kundennr""",
    "name": "fullname displayname wholename caption customer client person nom naam nazwa имя",
    "names": "aliases alias aka alsoknownas othernames alternativenames altnames previousname",
    "first": """firstname firstnames givenname givennames forename forenames fname vorname prénom
        prenom nombre nome voornaam imię jméno""",
    "middle": """middlename middlenames middleinitial additionalname secondname patronymic
        fathername отчество""",
    "last": """lastname surname familyname lname nachname familienname nomdefamille apellido
        apellidos cognome sobrenome achternaam nazwisko příjmení фамилия""",
    "maiden": "maidenname birthname geburtsname",
    "suffix": "namesuffix",
    "kind": "type entitytype recordtype partytype subjecttype",
    "schema": "",
    "description": "about",
    "occupation": """profession job jobtitle title position role organizationtitle designation
        beruf profesión professione beroep zawód должность""",
    "affiliation": """employer company companyname organisation organization organisationname
        organizationname accountname institution workplace firma arbeitgeber société empresa""",
    "place": """city town location locality residence birthplace placeofbirth ort wohnort stadt
        ville ciudad città woonplaats miasto город""",
    "country": """countries countrycode countryregion countryofresidence nationality citizenship
        land pays país paese kraj страна""",
    "born": """dob dateofbirth datesofbirth birthdate birthday birthyear yearofbirth geburtsdatum
        geburtstag datedenaissance fechadenacimiento datadinascita geboortedatum dataurodzenia
        датарождения""",
    "died": "deathdate dateofdeath",
    "identifier": """identifiers orcid orcidid isni wikidataid url website webpage linkedin
        linkedinurl email emails emailaddress""",
    "associate": "associates authors coauthors",
    "topic": "topics venue journal subject subjects keywords",
}
COLUMNS = tuple(_HEADINGS)
_BY_HEADING = {
    **{f"facts{kind}": kind for kind in PUBLISHED},
    **{each: column for column, text in _HEADINGS.items() for each in (column, *text.split())},
}
_PLACES = {heading: place for place, heading in enumerate(_BY_HEADING)}
_QUALIFIERS = re.compile(
    r"^(?:mailing|home|business|work|billing|other|primary|address|customer|client|contact|legal)+"
    r"|\d+|value$"
)
"""As in "Mailing City" and "E-mail 1 - Value"."""


def plain_heading(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.casefold())


@lru_cache(maxsize=1024)
def column_of(heading: str) -> str:
    """Which of `COLUMNS` a heading names, or "".

    >>> [column_of(each) for each in ("Mailing City", "E-mail 1 - Value", "Balance")]
    ['place', 'identifier', '']
    """
    plain = plain_heading(heading)
    return _BY_HEADING.get(plain) or _BY_HEADING.get(_QUALIFIERS.sub("", plain), "")


def precedence(heading: str) -> int:
    """Of two headings that name one column, the lower is the surer: "Contact ID" before "No."."""
    return _PLACES.get(plain_heading(heading), 0)
