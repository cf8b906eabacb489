"""What an operator does and sees in several tests."""

from playwright.sync_api import expect

THREE_PEOPLE = ["3 documents", "2 documents", "1 document"]


def sizes(page):
    return page.locator(".card .size")


def press(within, label):
    within.get_by_role("button", name=label).first.click()


def confirm(page, by="sid"):
    page.get_by_label("Who is judging?").fill(by)
    press(page.get_by_role("dialog"), "Confirm")


def select(page, *ids):
    for id in ids:
        page.get_by_role("checkbox", name=f"Select {id}").click()


def see_the_glaciologist(page):
    """The person of `tests.namedis.persons.cast` who has four names."""
    expect(page.locator("h1")).to_have_text("Ilka Vorneth")
    expect(page.locator(".rows.names li")).to_have_count(4)
    expect(page.locator(".timeline .year")).to_have_text(["2025", "2024", "2023", "Undated"])
    expect(page.locator(".associates li").first).to_contain_text("Pavo Drenk")
    expect(page.locator(".known a[href*=cluster]", has_text="0000-0002")).to_be_visible()
