<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tabletop-battle">
    <comment>Tabletop Companion battle</comment>
    <icon name="tabletop-companion"/>
    <glob pattern="*.battle"/>
    <magic priority="60">
      <match type="string" offset="68" value="TTC1"/>
    </magic>
  </mime-type>
</mime-info>
