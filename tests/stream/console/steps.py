"""What an operator does and sees in several tests."""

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
