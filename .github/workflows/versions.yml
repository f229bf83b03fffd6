name: Every version and system

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
        run:
          - { python: "3.11", session: pinned-3.11 }
          - { python: "3.12", session: pinned-3.12 }
          - { python: "3.13", session: pinned-3.13 }
          - { python: "3.14", session: pinned-3.14 }
          - { python: "3.11", session: lowest }
          - { python: "3.14", session: newest }
        include:
          - { os: ubuntu-latest, run: { python: "3.14", session: wheels } }
          - { os: ubuntu-latest, run: { python: "3.12", session: hosted(colab-2026.01) } }
          - { os: ubuntu-latest, run: { python: "3.13", session: hosted(colab-2026.10) } }
          - { os: ubuntu-latest, run: { python: "3.14", session: hosted(pyodide-314) } }
          - { os: ubuntu-latest, run: { python: "3.14", session: notebook } }
          - { os: ubuntu-latest, run: { python: "3.14", session: hub } }
          - { os: ubuntu-latest, run: { python: "3.14", session: browsers } }
    name: ${{ matrix.run.session }} on ${{ matrix.os }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120 # The suite with its long sweeps, on the slowest runner, with room to spare.
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.run.python }}
      # All three runners come with Chrome.
      - name: Install the grader's sandbox
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes bubblewrap
          # Ubuntu denies ordinary users the namespaces that bubblewrap needs.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Ubuntu's runner comes with Firefox and geckodriver.
      - name: Install Safari's engine
        if: matrix.run.session == 'browsers'
        run: sudo apt-get install --yes webkit2gtk-driver xvfb
      - run: python run.py nox --session "${{ matrix.run.session }}"
