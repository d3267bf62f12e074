"""The page's requests about the inside of a network."""


def ask_everything(page):
    page.train()
    for image in (None, bytes(144)):
        page.ask("inside.pictures", None, image, 5)
