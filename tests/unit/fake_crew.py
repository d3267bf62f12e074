from inkling.page import helpers


class Crew:
    """The page's helpers, in this process. Their fate is a function of the ticket."""

    processors, gigabytes = 8, 8

    def __init__(self, fate=lambda ticket: "answers"):
        self.fate, self.names, self.tasks, self.sent, self.replaced = fate, [], {}, 0, []

    def ready(self, wanted):
        ready = list(self.names)  # new ones take a moment to start
        while len(self.names) < wanted:
            self.names.append(len(self.names) + 100 * len(self.replaced))
        return ready

    def send(self, helper, parcel):
        self.sent += 1
        fate, copy = self.fate(self.sent), [bytearray(piece) for piece in parcel]
        result = {"fails": [], "dies": None}.get(fate, helpers.work(copy))
        self.tasks[self.sent] = [helper, result and [bytearray(piece) for piece in result]]
        return self.sent

    def collect(self, ticket):
        return self.tasks[ticket][1]

    def forget(self, ticket):
        del self.tasks[ticket]

    def replace(self, helper):
        self.replaced.append(helper)
        self.names.remove(helper)
        for task in self.tasks.values():
            if task[0] == helper:
                task[1] = task[1] or []
