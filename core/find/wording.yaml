# The English of requests, apart from any catalogue. Lists are of words; the others are regular expressions, matched
# against text in lower case that has no apostrophes and no hyphens between letters.

# Words that say nothing of the tool that is wanted.
filler: >
  actually already app apps available best better bit choice choices currently decent either else find get give good got
  great id ideas instead kind kinda list looks lot make more most much nice now ones only option options other others
  pick popular quite rather recommend recommendation recommendations recommended right see show similar solution
  solutions somthing sort still stuff suggest suggestion suggestions tho though tool tools top try folks guys people
  anymore somewhere compatible friendly yes willing thoughts thinking use used using way well whats work works yet

# Words of constraints and comparisons. They are never taken for a name, and typos of them are mended.
cues: >
  above affordable agpl alternative alternatives annually apache around below between bsd bucks budget cheap cheaper
  cheapest clone closed compare comparison competitor competitors copyleft cost costing costs difference dollars
  enterprise equivalent except excluding expensive foss free freemium gpl ideally less licence licenced license licensed
  like max maximum minimum mit month monthly never no non nor not nothing open opensource oss over paid permissive preferably price
  priced pricing proprietary replace replacement similar source substitute than tier under versus vs within without year
  yearly

# Of those, the ones that may still start or end a topic: "cost tracking", "app builder".
topical: app apps cost open source

# Words before a name that ask for a variant of that tool: "a faster X".
qualities: faster hosted lighter lightweight local offline private simpler smaller

# Words around a name that say only that the user has it: "we pay for X".
before_names: >
  use using love enjoy poor man pay paying subscription money another switch switching move leave out long problem
  go going done keep keeps run runs wont

# Words that may follow such a name: "X for Linux".
followers: and are but costs except for has i if in is now on or please that thats though too type was which with

# Words before a name that only mention the tool: "a GUI for X".
leads_to_context: for|with|in|on|inside|into|via|by|from|to|of|through|over|across|around|supports?|runs?

alternative: >
  (?:alternative|replacement|competitor|substitute|equivalent|clone|rival|killer|analog(?:ue)?|counterpart|successor
  |knock ?off|look ?alike|copycat|rip ?off|stand in|dupe)s?
instead: >
  replac(?:e|es|ing)|instead of|in (?:place|lieu) of|competes? with|(?:tired|sick) of|(?:fed up|done|unhappy) with
  |ditch(?:ing)?|leaving|dropping|quitting|cancell?(?:ing|ed)?(?: my| our)?|outgr[eo]wn?|swap(?:ping)?(?: out)?|get rid of
  |(?:switch|mov|migrat|get)\w* (?:away from|from|off(?: of)?)|version of|(?:dont|do not) like|answer to
similar: >
  (?:similar|comparable|akin|close|closest(?: thing)?|equivalent) (?:to|of|as|with)|similar|like|same(?: thing)? as
  |such as|as good as|resembl(?:es?|ing)|(?:in the )?(?:same )?(?:style|vein|spirit|space|league|category|class|idea|features|job) (?:of|as)
  |do(?:es)? what|reminiscent of|along the lines of|a la|on par with
another: similar|same|something|anything|else|others?|another|options|comparable|like (?:it|that)
versus: vs\.?|versus|x|v\.?|compared? (?:to|with)|(?:stack up )?against|differ(?:s|ent)? from
compare: >
  compar(?:e|ing|ison)(?: of| between)?|(?:differences?|choose|choosing|decide|deciding|pick|torn) between
  |(?:pros and cons|trade ?offs) (?:of|between)
# Anywhere in a request that names several tools, these ask for a comparison of them.
weighs: >
  compar(?:e[ds]?|ing|isons?)|diff|(?:go with|pick|choose|use|prefer)(?= [\w .]+ over )|differ(?:s|ences?|ent)?|pros(?: and |/| )cons|trade ?offs?|side by side|head to head
  |stacks? up|show ?down|shoot ?out|face ?off|which (?:one|of|is|should|wins)|who wins|(?<=^)is .* (?:better|worse)|worth it over
# Before or after a name, these rule the tool out.
tried_before: >
  (?:already|ive|weve|have|i|we) (?:tried|tested|know|seen|evaluated|looked at|ruled out)(?: about)?|tried
  |already (?:have|use|using|got)|not counting|other then|outside of|beyond
asks: >
  how much|tell me about|(?:what|who)(?: is|s| are| makes)|^(?:is|does|can|has)|(?:pric(?:e|es|ing)|costs?)(?: of|\W*$)|details|what licen[sc]e
# Only the plain words for a price stand here. Any other wording is read by its meaning: see wishes.yaml.
cheaper: >
  cheaper|less (?:expensive|costly)|more affordable|lower (?:cost|priced?)|cost(?:s|ing)? less
cheap: >
  cheap|cheaply|affordable|inexpensive|low (?:cost|priced?)
wholly_free: >
  (?:completely|totally|entirely|fully|wholly|100%|always|truly) free|free forever|forever free|no paid (?:plan|tier)s?
freemium: freemium
free: >
  free(?: (?:tier|plan|version|of charge|to use))?s?
paid: >
  paid(?: (?:only|plans?|tiers?))?|(?<=without )paying|(?<=not )paying|(?<=no )paying
  |(?:to )?pay(?= ?(?:$|[,.;]|for it|for ?(?:$|[,.;])|anything))

# After a tool's name, these open a statement about it. One of the next list ends the statement.
states: >
  (?:(?:just|only|now|still|also|really|simply) )?(?:(?:is|are|was|has|does|did|wo|ca)(?:nt)?(?! (?:got )?to\b)|cannot|being|costs?(?= \S)
  |charges|lacks|runs|works|supports|requires|uses|keeps|went|got|gets|became|seems|feels|comes|(?:great|good|nice|fine)(?= but)|needs(?! to\b))
opens_a_wish: >
  (?:i|we|im|id|please|so(?= \w+ )|want|need|looking|suggest|recommend|find|give|show|any(?= (?:\w+ )*(?:alternatives?|others?))
  |anything|something|what|whats|is there|alternatives?|replacements?|prefer\w*|ideally|must|should|one that)
# Before words that the results must meet.
demands: >
  must(?: be| have| support)?|(?:it|that|which) (?:has|needs) to(?: be| have| support)?|only (?:ones|those|tools) (?:with|that)
# Before a column's name, these ask for its high or its low values.
much: high|highly|highest|top|best|well|good|great|most|many|lots of|large|largest|plenty of
little: low|lowest|least|few|fewest|small|smallest|short|shortest
# Values of a column that say little without its name: "high availability" is no "priority: high".
scale_words: >
  low medium high small large big basic simple easy hard advanced standard full partial none all other new old active
  fast slow good poor public private personal general

respellings:
  'open ?source(d|s)?|open src|opensrc|libre': open source
  'vs\.? code': vscode
  'w/o|(?<=[a-z] )free (?:of|from)(?! charge| cost)': without
  'open(?= (?:alternative|version|clone|replacement)|$)|(?<=be )open(?= ?[,.;])|(?<=but )open(?= ?[,.;]| and)': open source
  '(?<=on )win|(?<=/)win|win(?=/| ?\+| or | and )': windows
  'w/(?= )': with
  'smth|sth|smthg|somethin': something
  'mozilla public': mpl
  'affero(?: gpl| general public)?': agpl
  'lesser (?:gpl|general public)': lgpl
  'general public(?= licen)': gpl
  'non starter': nonstarter
  '(?:an? )?tenner': $10
  '(?:an? )?fiver': $5
  'freeware|free as in (?:free )?beer': free
  'free as in (?:freedom|speech)': open source
  'windoze': windows
  '(?:sets|separates|distinguishes|tell) ([\w. ]{2,24}?) (?:apart )?from': '\1 vs'
  'selfhost(ed|able)?': self host\1
  '([al]?gpl|mit|bsd)(?:e?d| ish)': '\1'
  'in the \$([1-9])0s': between $\g<1>0 and $\g<1>9.99
  'the (\$\d+) (?:mark|line|level|threshold)': '\1'
  '(?<=not )(?:a|one) (?:penny|cent|dime|dollar) (?=over|above|more)(over|above|more)': '\1'
  '(?:nearest|closest) (?!neighbo)((?:\w+ ){1,3}?)to': '\1 similar to'
  '(?:business|commercial(?:ly)?|enterprise|corporate) friendly(?= licen)|liberal(?:ly)?(?= licen)': permissive
  '(?:style|type|like) (licen[sc]\w+)': '\1'
  '(licen[sc]e),? version': '\1'
  '(?<=alternative )2(?= [a-z])|(?<=similar )2(?= [a-z])': to
  '(?<=[a-z] )\$+(?![\d $])|\$\$+': money
  'single digits?': under $10
  'price ?point': price
  '(\d+) grand': '\1k dollars'
  '(\d+) ?(?:dolars?|dollers?|bux)': '\1 dollars'
  '(?<=\w )-(?=[a-z]{2})(\w+)': 'not \1'
  'fre|freee+|gratis|f2p': free
  'lke|liek': like
  'alts?': alternative
  '(?:cross|multi) ?platform': on windows and macos and linux
  'foss|floss': free and open source

# Phrases in which a word is not the constraint or cue that it looks like. They stay in the topic.
idioms: >
  enterprise (?:grade|ready)|free (?:up|form|text|speech)|(?:hands|lock|bug|error|ad|ads|hassle|risk|code|vector|distraction) free
  |(?:context|token|multiple|chat|sliding|split|many|tmux) windows|open source (?:models|llms|weights)
  |(?:my|our|an) open source (?:project|repo|library)(?! (?:for|that|like|to))|enterprise (?:search|knowledge|data|rag)
  |apache (?:kafka|spark|airflow|arrow|iceberg|flink|beam|lucene|cassandra)|no code|without (?:coding|internet)
  |(?:no |without |avoid )?(?:vendor )?lock in
  |(?:proprietary|commercial) (?:data|code|codebase|documents|models|use)|api keys?|rest api|remote desktop
  |(?:for|on) web (?:apps?|scraping|search|pages?|dev\w*|browsing|automation|agents?)
asides: >
  (?:would|id|wed|d) like|feel free|no (?:idea|clue)|drop in|(?:(?:the|its|whose) )?(?:cheapest|entry|lowest|first) paid (?:plan|tier)|any (?:os|platform)|(?:no|without(?: a)?) credit card(?: required| needed)?|(?:i|we) (?:dont|do not) (?:have|own) an? (?:mac|windows|linux)\w*

negators: >
  not|no|non|never|nothing|none|neither|without|except|excluding|exclude|avoid|avoiding|minus|skip|besides|unlike
  |not (?:interested in|keen on|into|a fan of|comfortable with|looking for)|no interest in|steer clear of|leave out|omit|ignore|sans|barring|other than|apart from|aside from|rather than|anything but|everything but|all but|rule out|ruling out|away from
  |(?:do|does|is|are|ca|wo|must|should|would)nt|cannot|lacks?|hate|ban|bans|forbids?

# Before what people tend to avoid (copyleft, closed source, a high price), any verb may follow these: "can't ship GPL".
denials: >
  (?:do|does|ca|wo|must|should|would|could)nt|cannot|never|(?:not|arent|isnt) (?:allowed|permitted|able|willing|going|looking|prepared) to
  |(?:do|does|can|will|must|may|rather) not|refuse to|unable to|without
dislikes: >
  allergic to|scared of|afraid of|wary of|(?:stay|keep) (?:clear|away) (?:of|from)|no to|prohibits?|disallows?|rejects?
  |blocks?|dislikes?|hates|(?:tired|sick) of|filter out|drop

# Words that may stand between a negator or a preference and its constraint.
glue: >
  a accept afford an any anything are as at available based be being both bound by can charge charges cost costing costs
  covered do does for from give go going has have i in include is it its licence licenced licences license licensed
  licenses like locked made me more must need needs of on one ones only pay paying priced recommend released require
  requires restrictive run running runs should show software something spend spending strictly stuff subject such
  suggest support supports that thats the thing things tied to too tool tools touch under us use using viral wanna want
  we which willing with work works

prefers_before: >
  preferably|ideally|prefer|prefers|preferring|hopefully|maybe|bonus(?: points)?(?: if| for)?|if possible
prefers_after: >
  if possible|preferred|preferably$|ideally$|(?:would be|is) (?:nice|great|a plus|a bonus|better)|nice to have
refuses_after: >
  (?:is|are)(?: not|nt) (?:ok|okay|allowed|acceptable|an option|for (?:me|us))|excluded|not (?:allowed|wanted|welcome|permitted|acceptable)
  |no(?: thanks)?(?= ?(?:$|[,.;!]))|unwanted|forbidden
  |(?:is|are|(?:would|will|could) be) (?:both |all )?(?:out|banned|forbidden|prohibited|blocked|ruled out|off (?:limits|the table)|too (?:much|high|steep)
  |(?:a )?(?:hard )?no(?: go)?(?= ?(?:$|[,.;!]|for))|an? (?:problem|issue|blocker|non ?starter)|(?:a )?deal ?breakers?)
  |(?:wont|doesnt|didnt|dont) (?:count|fly|cut it|work for (?:me|us))|wont (?:do|work)|aside(?! from)|out of (?:it|this|the (?:list|results))
indifferent_before: >
  (?:(?:doesnt|does not|dont|do not) (?:have|need) to|need not|neednt|no need (?:to|for))(?: be| run)?|not necessarily
  |(?:dont|do not) (?:care|mind)(?: if| about| whether)?|(?:can|may|could) be|even if|(?:ok|okay|fine|happy) with
indifferent_after: >
  or not|(?:is )?(?:not (?:required|needed|necessary)|optional)|doesnt matter
# Said of what a user would rather avoid, these only allow it: "paid is fine".
allows_after: >
  (?:is |are )?(?:fine|ok|okay|acceptable)

# Things that requests filter on and catalogues seldom hold. A filter on one that is missing is reported.
measures: >
  accuracy age contributors customers downloads employees forks funding installs latency popularity ram
  rated rating ratings score size speed stars uptime users vram
units: ms|gb|mb|tb|[kbm]|million|billion|percent|people|sec|min|gig|hour|day|week|line|parameter|token

numbers: {one: 1, two: 2, three: 3, four: 4, five: 5, six: 6, seven: 7, eight: 8, nine: 9, ten: 10, eleven: 11,
          twelve: 12, thirteen: 13, fourteen: 14, fifteen: 15, sixteen: 16, seventeen: 17, eighteen: 18, nineteen: 19,
          twenty: 20, thirty: 30, forty: 40, fifty: 50, sixty: 60, seventy: 70, eighty: 80, ninety: 90, zero: 0,
          hundred: 100, thousand: 1000}
