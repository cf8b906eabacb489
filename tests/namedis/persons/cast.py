"""Invented people who are written about under several names, and their namesakes."""

ORCID = "https://orcid.org/0000-0002-1825-0097"
ICE = "studies the Triglav glacier and its moraines with Pavo Drenk at the Verna Institute"
ICE_RU = "вместе с Паво Дренком изучает ледник Триглав и его морены в институте Верна"
MUSIC = "plays the cello in the Aurora quartet with Lena Castellani and Hugo Marchetti"
MUSIC_RU = "играет на виолончели в квартете Аврора, где выступают Лена Кастеллани и Уго Маркетти"


def message(name, id, words, **fields):
    return {"name": name, "id": id, "text": f"{name} {words}.", **fields}


MESSAGES = [
    message("Ilka Vorneth", "ice1", ICE, published="2024-03-01", facts={"identifier": ORCID}),
    message("Ilka Vorneth", "ice2", f"{ICE} this year", published="2023-01-05"),
    message("Ilka Vorneth", "music1", MUSIC),
    message("Илка Ворнет", "ice-ru", ICE_RU, published="2025-07-09"),
    message("Илка Ворнет", "music-ru", MUSIC_RU),
    message("I. Vorneth", "paper", "wrote on radar sounding", facts={"identifier": ORCID}),
    message("Ilka Brandvold", "wed", "married in June", facts={"identifier": ORCID}),
    message("John Smith", "smith", "repairs bicycles in a small shop by the canal"),
    message("Джон Смит", "smith-ru", "выиграл шахматный турнир в прошлом году"),
]
PERSONS = [
    ["ice-ru", "ice1", "ice2", "paper", "wed"],
    ["music-ru", "music1"],
    ["smith"],
    ["smith-ru"],
]


def grouped(person_of):
    """The documents of each person, given the person of each document."""
    return sorted(
        sorted(id for id in person_of if person_of[id] == person)
        for person in set(person_of.values())
    )
