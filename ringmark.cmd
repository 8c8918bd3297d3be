@echo off
rem Runs the ringmark command on Windows. In a checkout it builds that first, if it is missing.
setlocal DisableDelayedExpansion

set "RINGMARK_LIB=%~dp0lib"
if not exist "%~dp0lib\tools" set "RINGMARK_LIB=%~dp0packaging\dist\target\lib"
if exist "%RINGMARK_LIB%\tools\ringmark-cli.jar" goto built
echo ringmark: building; the first time this downloads dependencies and takes a minute or two 1>&2
call mvn -B -q -f "%~dp0pom.xml" -Dquick -Dmaven.test.skip -pl packaging/dist -am package <nul 1>&2
if not errorlevel 1 goto built
echo ringmark: the build failed; Ringmark needs JDK 17 or later and Maven 3.8 or later 1>&2
exit /b 1
:built

set "RINGMARK_JAVA="
if defined JAVA_HOME set "RINGMARK_JAVA=%JAVA_HOME:"=%\bin\java.exe"
if not defined JAVA_HOME for %%p in (java.exe) do set "RINGMARK_JAVA=%%~$PATH:p"
if exist "%RINGMARK_JAVA%" goto found
echo ringmark: cannot find java.exe; install JDK 17 or later, or set JAVA_HOME to its directory 1>&2
exit /b 1
:found

set "RINGMARK_TUNING="
if "%~1"=="print" set RINGMARK_TUNING="@%RINGMARK_LIB%\jvm\read.options"
if "%~1"=="stats" set RINGMARK_TUNING="@%RINGMARK_LIB%\jvm\read.options"
if not "%~1"=="record" goto tuned
set RINGMARK_TUNING="@%RINGMARK_LIB%\jvm\record.options"
rem An agent or a debug port is meant for the recorded program, which gets these back.
setlocal EnableDelayedExpansion
set "RINGMARK_CALLER_JAVA_TOOL_OPTIONS=!JAVA_TOOL_OPTIONS!"
set "JAVA_TOOL_OPTIONS="
set "RINGMARK_CALLER_JDK_JAVA_OPTIONS=!JDK_JAVA_OPTIONS!"
set "JDK_JAVA_OPTIONS="
set "RINGMARK_CALLER__JAVA_OPTIONS=!_JAVA_OPTIONS!"
set "_JAVA_OPTIONS="
setlocal DisableDelayedExpansion
:tuned

rem The JVM refuses two collectors, and the caller's options may name one.
set "RINGMARK_GC=-XX:+UseSerialGC"
for %%v in (JAVA_TOOL_OPTIONS JDK_JAVA_OPTIONS _JAVA_OPTIONS) do if defined %%v set "RINGMARK_GC="

rem The line is expanded before it runs, so a recorded program inherits none of these variables.
set "RINGMARK_LIB=" & set "RINGMARK_JAVA=" & set "RINGMARK_TUNING=" & set "RINGMARK_GC=" & "%RINGMARK_JAVA%" %RINGMARK_GC% %RINGMARK_TUNING% "@%RINGMARK_LIB%\jvm\all.options" -jar "%RINGMARK_LIB%\tools\ringmark-cli.jar" %*
exit /b %ERRORLEVEL%
