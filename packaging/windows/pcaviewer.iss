; Inno Setup's script for the Windows installer. build.py runs it and passes Version.

[Setup]
AppId=org.pcaviewer.app
AppName=pcaviewer
AppVersion={#Version}
DefaultDirName={autopf}\pcaviewer
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
PrivilegesRequiredOverridesAllowed=dialog
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
ChangesEnvironment=yes
SourceDir=..\..
LicenseFile=LICENSE
SetupIconFile=build\icons\pcaviewer.ico
UninstallDisplayIcon={app}\pcaviewerw.exe
OutputDir=dist
OutputBaseFilename=pcaviewer-{#Version}-setup
SolidCompression=yes
WizardStyle=modern

[Languages]
Name: "en"; MessagesFile: "compiler:Default.isl"
Name: "ja"; MessagesFile: "compiler:Languages\Japanese.isl"

[Tasks]
Name: "desktopicon"; Description: "{cm:CreateDesktopIcon}"; Flags: unchecked

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\pcaviewer\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\pcaviewer"; Filename: "{app}\pcaviewerw.exe"
Name: "{autodesktop}\pcaviewer"; Filename: "{app}\pcaviewerw.exe"; Tasks: desktopicon

[Registry]
Root: HKA; Subkey: "Software\Classes\pcaviewer.file"; ValueType: string; ValueData: "pcaviewer"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\pcaviewer.file\DefaultIcon"; ValueType: string; ValueData: "{app}\pcaviewerw.exe,0"
Root: HKA; Subkey: "Software\Classes\pcaviewer.file\shell\open\command"; ValueType: string; ValueData: """{app}\pcaviewerw.exe"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.pcav"; ValueType: string; ValueData: "pcaviewer.file"; Flags: uninsdeletekey
; CSV files only gain "Open with"; their usual program stays.
Root: HKA; Subkey: "Software\Classes\.csv\OpenWithProgids"; ValueType: string; ValueName: "pcaviewer.file"; ValueData: ""; Flags: uninsdeletevalue

[Run]
Filename: "{app}\pcaviewerw.exe"; Description: "{cm:LaunchProgram,pcaviewer}"; Flags: nowait postinstall skipifsilent

[Code]
// Puts the program's folder on the path of whoever it is installed for, or takes it off.
procedure SetOnPath(Wanted: Boolean);
var
  Root: Integer;
  Key, Before, Path, Entry: String;
  At: Integer;
begin
  Root := HKEY_CURRENT_USER;
  Key := 'Environment';
  if IsAdminInstallMode then begin
    Root := HKEY_LOCAL_MACHINE;
    Key := 'SYSTEM\CurrentControlSet\Control\Session Manager\Environment';
  end;
  Before := '';
  // A path that cannot be read must not be replaced.
  if RegValueExists(Root, Key, 'Path') and not RegQueryStringValue(Root, Key, 'Path', Before) then
    exit;
  Entry := ';' + ExpandConstant('{app}');
  Path := ';' + Before;
  At := Pos(AnsiUppercase(Entry + ';'), AnsiUppercase(Path + ';'));
  if Wanted = (At > 0) then
    exit;
  if not Wanted then
    Delete(Path, At, Length(Entry))
  else if Before = '' then
    Path := Entry
  else
    Path := Path + Entry;
  RegWriteExpandStringValue(Root, Key, 'Path', Copy(Path, 2, Length(Path)));
end;

procedure CurStepChanged(Step: TSetupStep);
begin
  if Step = ssPostInstall then
    SetOnPath(True);
end;

procedure CurUninstallStepChanged(Step: TUninstallStep);
begin
  if Step = usPostUninstall then
    SetOnPath(False);
end;
