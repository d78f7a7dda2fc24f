"""The first run: the size of the models, the sources, the extension, and a sample check."""

import threading
from pathlib import Path

import psutil
from PySide6.QtCore import Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QCheckBox, QFileDialog, QLineEdit, QRadioButton, QWizard, QWizardPage

from askance import wiring
from askance.claims import Request
from askance.desktop import sizes
from askance.desktop.hosting import Hosting
from askance.desktop.results import ResultsView
from askance.desktop.widgets import button, column, label, row, say
from askance.desktop.window import Standing
from askance.documents import formats
from askance.errors import AskanceError
from askance.evidence import choices
from askance.evidence.sources import kiwix
from askance.evidence.sources.documents import Documents
from askance.models.store.folder import Store
from askance.settings import change_settings, extension_folder, reloaded

_SAMPLE = "The Orne dam opened in 1987. Harlow Bay has about 40,000 residents. He was born in 1902."
_SAMPLE_SOURCE = Path(__file__).with_name("sample.txt")
_INDENT = 22


class Welcome(QWizard):
    def __init__(self, hosting: Hosting) -> None:
        super().__init__()
        self.setWindowTitle("Askance: set-up")
        self.setWizardStyle(QWizard.WizardStyle.ClassicStyle)
        self.setOption(QWizard.WizardOption.NoCancelButtonOnLastPage)
        self.setButtonText(QWizard.WizardButton.CancelButton, "&Later")
        for page in (_Size, _Sources, _Extension, _Sample):
            self.addPage(page(hosting))
        self.resize(620, 600)


class _Page(QWizardPage):
    def __init__(self, hosting: Hosting, title: str) -> None:
        super().__init__()
        self.hosting, self.problem = hosting, label(tint="red")
        self.setTitle(title)

    def keep(self) -> None:
        """Put the page's choices into effect."""

    def validatePage(self) -> bool:
        try:
            self.keep()
        except AskanceError as error:
            say(self.problem, str(error))
            return False
        say(self.problem, "")
        return True


class _Size(_Page):
    def __init__(self, hosting: Hosting) -> None:
        super().__init__(hosting, "Choose the size of the models")
        self._machine, self._touched = label(), False
        self._options = [(size, QRadioButton()) for size in sizes.SIZES]
        settings = reloaded(hosting.settings)
        self._own = QRadioButton(f"&Keep my models: {settings.entailment} and {settings.generator}")
        chosen = next((option for size, option in self._options if size.is_chosen(settings)), self._own)
        self._own.setVisible(False)
        layout = column(label("Askance checks claims on this machine. Its models are downloaded once."), self._machine)
        for size, option in self._options:
            about = label(size.about, tint="grey")
            about.setIndent(_INDENT)
            layout.addSpacing(8)
            layout.addLayout(column(option, about))
            option.clicked.connect(lambda: setattr(self, "_touched", True))
        layout.addLayout(column(self._own, self.problem, None))
        self.setLayout(layout)
        self._own.setVisible(chosen is self._own)
        # A choice made before, here or in the settings, stands.
        if settings.welcomed or not sizes.STANDARD.is_chosen(settings):
            chosen.setChecked(True)
            self._touched = True
        hosting.changed.connect(self._recommend)
        self._recommend()

    def keep(self) -> None:
        size = next((size for size, option in self._options if option.isChecked()), None)
        changes = {} if not size or size.is_chosen(reloaded(self.hosting.settings)) else size.changes
        self.hosting.choose({**changes, "welcomed": True})

    def _recommend(self) -> None:
        memory, gpus = psutil.virtual_memory().total, self.hosting.gpus
        card = "" if gpus is None else f", and {'a' if gpus else 'no'} graphics card that Askance can try"
        self._machine.setText(f"This machine has {memory / 2**30:.0f} GB of memory{card}.")
        best = sizes.recommended(memory, bool(gpus))
        for size, option in self._options:
            lacking = size.lacking_bytes(Store(self.hosting.settings.store))
            cost = f"{lacking / 1e9:.1f} GB to download" if lacking else "downloaded already"
            option.setText(f"{size.title}: {cost}{' (recommended)' * (size is best)}")
            option.setEnabled(size is not sizes.LARGE or bool(gpus) or option.isChecked())
            if size is best and not self._touched:
                option.setChecked(True)


class _Sources(_Page):
    _added = Signal(str)

    def __init__(self, hosting: Hosting) -> None:
        super().__init__(hosting, "Choose your sources")
        self._boxes = {name: QCheckBox(choices.CHOICES[name].title) for name in ("wikipedia", "kiwix", "links")}
        self._boxes["kiwix"].setText(f"{choices.CHOICES['kiwix'].title} ({choices.EDITIONS['small'].holds})")
        self._files, self._add = label(tint="grey"), button("&Add your own documents…", self._pick)
        self._opening = label()
        layout = column(self._opening)
        for name, box in self._boxes.items():
            if name != "kiwix" or kiwix.is_installed():
                about = label(f"{choices.CHOICES[name].gives} {choices.leaves(name, hosting.settings)}", tint="grey")
                about.setIndent(_INDENT)
                layout.addSpacing(8)
                layout.addLayout(column(box, about))
        layout.addSpacing(8)
        later = label(
            "You can change these, and add web search, from Askance's menu: choose Settings, then Sources.", tint="grey"
        )
        layout.addLayout(column(row(self._add, None), self._files, self.problem, None, later))
        self.setLayout(layout)
        self._added.connect(self._show_added, Qt.ConnectionType.QueuedConnection)

    def initializePage(self) -> None:
        is_quick = self.hosting.settings.highlight_depth == "quick"
        left = "no claim can be judged at all, so choose at least one" if is_quick else "you get a small model's lean"
        self._opening.setText(f"Only a source can make a claim green or red. Without one {left}.")
        for name, box in self._boxes.items():
            box.setChecked(bool(getattr(self.hosting.settings, name)))
        self._show_added(f"{choices.CHOICES['library'].gives} {choices.leaves('library', self.hosting.settings)}")

    def keep(self) -> None:
        settings = change_settings(self.hosting.settings, {"sources_chosen": True})
        for name, box in self._boxes.items():
            if box.isChecked() == bool(getattr(settings, name)):
                continue
            if not box.isChecked():
                choices.turn_off(settings, name)
            elif name == "kiwix" and not choices.downloaded(settings) and self.hosting.server:
                self.hosting.server.sources.download("small")
            else:
                choices.turn_on(settings, name)
        self.hosting.settings = reloaded(settings)

    def _pick(self) -> None:
        kinds = f"Documents ({' '.join(f'*{suffix}' for suffix in formats.SUFFIXES)})"
        if paths := QFileDialog.getOpenFileNames(self, "Add documents", str(Path.home()), kinds)[0]:
            self._add.setEnabled(False)
            self._files.setText("Reading…")
            threading.Thread(target=self._read, args=(paths,), daemon=True).start()

    def _read(self, paths: list[str]) -> None:
        library, problems = wiring.open_library(self.hosting.settings), []
        for path in paths:
            try:
                library.add(Path(path))
            except AskanceError as error:
                problems.append(str(error))
        self._added.emit("\n".join([f"Added {len(paths) - len(problems)} of {len(paths)}.", *problems[:3]]))

    def _show_added(self, text: str) -> None:
        self._add.setEnabled(True)
        self._files.setText(text)


class _Extension(_Page):
    def __init__(self, hosting: Hosting) -> None:
        super().__init__(hosting, "Add the browser extension")
        folder = str(extension_folder())
        path, self._paired = QLineEdit(folder, readOnly=True), label(bold=True)
        path.setAccessibleName("The extension's folder")
        copy = button("&Copy", lambda: QApplication.clipboard().setText(folder))
        reveal = button("&Open", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder)))
        steps = (
            "In Chrome, Edge or Chromium, go to chrome://extensions, turn on Developer mode, choose “Load unpacked” "
            "and give it the folder.",
            "In Firefox, go to about:debugging, choose “This Firefox”, then “Load Temporary Add-on”, and give it "
            "manifest.json in the folder.",
            "On the page that opens, press “Pair with Askance”. A window here then asks you to approve its code.",
            "After that, highlight text on any page and press Alt+Shift+K.",
        )
        opening = label("It marks claims as you read. You can skip it, and check the clipboard instead. Its folder is:")
        layout = column(opening, row(path, copy, reveal), *map(label, steps), self._paired, None)
        layout.setSpacing(12)
        self.setLayout(layout)
        hosting.changed.connect(self.initializePage)

    def initializePage(self) -> None:
        server = self.hosting.server
        self._paired.setText(
            "✓ A browser is paired." if server and server.pairing.count() else "No browser is paired yet."
        )


class _Sample(_Page):
    def __init__(self, hosting: Hosting) -> None:
        super().__init__(hosting, "Try a check")
        self.results, self._started = ResultsView(hosting), False
        about = label(
            f"“{_SAMPLE}”\n\nThis invented text is checked against a short note that comes with Askance. When it "
            "asks who “he” is, answer Ben Quill. "
            "To check your own, copy it and choose “Check the clipboard” from Askance's icon."
        )
        self.setLayout(layout := column(about, Standing(hosting), self.results))
        layout.setSpacing(10)
        hosting.changed.connect(self._begin)

    def initializePage(self) -> None:
        self._started = False
        self._begin(shown=True)

    def _begin(self, shown: bool = False) -> None:
        server = self.hosting.server
        if self._started or not (shown or self.isVisible()) or not server:
            return
        if server.downloads.models.missing(generator=False):
            self.results.clear("The check starts when the first two models have arrived. You need not wait for it.")
            return
        self._started = True
        self.results.start(lambda: Request(_SAMPLE, depth="quick"), [Documents([_SAMPLE_SOURCE])])
