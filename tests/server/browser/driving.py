"""What a user does to single cells, rows and steps."""

from playwright.sync_api import expect
from support.workbench import Workbench


class App(Workbench):
    def type_over(self, row, column, text):
        self.settle()
        self.cell(row, column).dblclick()
        self.tab.locator("dialog input").fill(text)
        self.submit()

    def drop(self, row):
        self.settle()
        self.choose(f"Row {row + 1}", "Drop this row")
        expect(self.tab.locator("#toast")).to_contain_text(f"Dropped row {row + 1}")
        self.settle()

    def start_correcting(self, row):
        self.settle()
        self.choose(f"Row {row + 1}", "Apply to rows like this")
        expect(self.tab.locator("dialog")).to_be_visible()

    def split(self, column, names):
        self.choose(f"Column {column}", "Split…")
        self.box("Split at").fill(" ")
        self.box("Names of the parts").fill(names)
        self.submit()

    def take_out(self, words):
        self.settle()
        step = self.tab.get_by_role("button", name=f"Take out: {words}")
        step.click()
        expect(step).to_have_count(0)
        self.settle()
