name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    env:
      PYTHONUTF8: "1"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install --yes xvfb < packaging/linux/qt-libraries.txt
      - name: Install Inno Setup
        if: runner.os == 'Windows'
        run: |
          choco install innosetup --no-progress
          echo 'C:\Program Files (x86)\Inno Setup 6' >> "$GITHUB_PATH"
      - run: python -m pip install -e '.[test,bundle]'
      - run: python -m pytest --numprocesses=2
      - run: python packaging/build.py
      - name: Install the package and try it
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          xvfb-run python packaging/smoke_test.py /usr/bin/pcaviewer
      - name: Run the installer and try the program
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $folder = Join-Path $env:RUNNER_TEMP pcaviewer
          Start-Process (Get-Item dist/*-setup.exe) -Wait -ArgumentList '/VERYSILENT', '/CURRENTUSER', "/DIR=$folder"
          if ([Environment]::GetEnvironmentVariable('Path', 'User').Split(';') -notcontains $folder) { exit 1 }
          python packaging/smoke_test.py "$folder/pcaviewer.exe"
      - name: Try the app
        if: runner.os == 'macOS'
        run: python packaging/smoke_test.py dist/pcaviewer.app/Contents/MacOS/pcaviewer
      - uses: actions/upload-artifact@v4
        with:
          name: pcaviewer-${{ runner.os }}
          if-no-files-found: error
          path: |
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg
