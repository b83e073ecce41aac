version: "2"

run:
  build-tags: [servers]

linters:
  default: standard
  enable:
    - bodyclose
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - modernize
    - nilerr
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^account\.Accounts\.(Log|LogWords|AddPerson|AddPersonWithoutPassword|LinkToken|EndSessions|SetRole|SetPassword|ChangePassword|RemovePerson|AddToken|AddTokenWith|RemoveToken)$
          msg: this goes through service/act, which checks the role and logs
        - pattern: ^service\.Service\.(Erase|EraseUser|Delete|DeleteDays|DeleteAudience|DeleteFormula|Configure|Accept|Attach|AttachNow|Detach|Members|Export)$
          msg: a page, a route or a command does this through service/act, which checks the role and logs
        - pattern: ^report\.Reports\.(Share|Revoke|Delete|DeleteDashboard|RenameAudience|RenameFormula|Annotate|UpdateAnnotation|DeleteAnnotation)$
          msg: a page, a route or a command does this through service/act, which checks the role and logs
        - pattern: ^delivery\.Deliveries\.(AddChannel|UpdateChannel|DeleteChannel|TestChannel|Send|SendAudience|SendAudienceOnce|Subscribe|UpdateSubscription|Unsubscribe|Resend|Discard|CreateAlert|UpdateAlert|MuteAlert|UnmuteAlert|DeleteAlert|RunDue|Upkeep)$
          msg: a page, a route or a command does this through service/act, which checks the role and logs
        - pattern: ^intake\.Intake\.(PreviewFeed|AddFeed|UpdateFeed|PauseFeed|RemoveFeed)$
          msg: a page, a route or a command does this through service/act, which checks the role and logs
        - pattern: ^(service\.Service|account\.Accounts|report\.Reports|delivery\.Deliveries|act\.Acts|upload\.Store|http\.(Get|Head|Post|PostForm|Client|DefaultClient))(\.|$)
          msg: a view does no I/O; its handler fetches what it shows
    govet:
      # make lint runs go vet, which has all the default analyzers but this one.
      disable-all: true
      enable: [inline]
    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB,*rapid.T"
        - name: error-naming
        - name: error-return
        - name: errorf
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: var-declaration
        - name: var-naming
  exclusions:
    generated: lax
    presets:
      - std-error-handling
    rules:
      - linters: [forbidigo]
        path: _test\.go$|^e2e/|^service/(act|account)/
      - linters: [forbidigo]
        path: ^service/
        text: a page, a route or a command
      - linters: [forbidigo]
        path-except: ^views/
        text: a view does no I/O

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
