<?xml version="1.0" encoding="utf-8" standalone="no"?>
<problem revision="1" short-name="sum">
    <names><name language="english" value="Polygon Sum"/></names>
    <judging input-file="" output-file="" run-count="1">
        <testset name="tests">
            <time-limit>1500</time-limit>
            <memory-limit>134217728</memory-limit>
            <test-count>3</test-count>
            <input-path-pattern>tests/%02d</input-path-pattern>
            <answer-path-pattern>tests/%02d.a</answer-path-pattern>
            <tests>
                <test method="manual" sample="true"/>
                <test cmd="twice 2000000000" method="generated"/>
                <test cmd="twice 7 file" from-file="3" method="generated"/>
            </tests>
        </testset>
    </judging>
    <files>
        <resources><file path="files/word.h" type="h.g++"/></resources>
        <executables><executable><source path="files/twice.c" type="c.gcc"/></executable></executables>
    </files>
    <assets>
        <checker type="testlib"><source path="files/check.c" type="c.gcc"/></checker>
        <validators><validator><source path="files/valid.c" type="c.gcc"/></validator></validators>
        <solutions>
            <solution tag="main"><source path="solutions/sum.c" type="c.gcc"/></solution>
            <solution tag="wrong-answer"><source path="solutions/narrow.c" type="c.gcc"/></solution>
        </solutions>
    </assets>
</problem>
