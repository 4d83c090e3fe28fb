<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-pcaviewer-project">
    <comment>pcaviewer project</comment>
    <comment xml:lang="ja">pcaviewer プロジェクト</comment>
    <sub-class-of type="application/zip"/>
    <icon name="pcaviewer"/>
    <glob pattern="*.pcav"/>
  </mime-type>
</mime-info>
