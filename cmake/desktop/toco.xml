<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-toco">
    <comment>Toco program</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.toco"/>
  </mime-type>
  <mime-type type="application/x-toco-project">
    <comment>Toco project</comment>
    <icon name="toco"/>
    <glob pattern="*.tocodb"/>
  </mime-type>
</mime-info>
