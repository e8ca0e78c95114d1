# Model-written examples of what a phrase can wish for. A request's phrase is read by its nearness in meaning to these,
# so it need not be listed. Each key is the reading, in words that the parser knows, unless a comment explains it.
cheaper: >
  lower price; lower cost; costs less; pay less; spend less; charges less; more affordable; affordable; inexpensive;
  economical; cost effective; budget friendly; wallet friendly; easier on the wallet; easy on the budget; kinder to my
  bank balance; on a tight budget; on a shoestring; money is tight; short of cash; strapped for cash; save money; saves
  us some cash; reduce our spending; bring the bill down; trim expenses; lower the subscription; slash the fees; a
  smaller bill; smaller monthly fee; a better deal; better value; better price; value for money; more bang for the buck;
  a bargain; discounted; at a discount; a fraction of the price; undercuts; reasonably priced; modest price; low fees;
  wont break the bank; without breaking the bank; doesnt cost as much; without costing so much; not as expensive; not so
  pricey; less pricey; less costly; less money; for less; without the price tag; without the hefty bill; minus the steep
  fees; sensible pricing; entry level price; frugal; thrifty; a student can afford; keep costs down; cost conscious;
  price sensitive; lower outlay; costs peanuts; dirt cheap; not rich; competitive rates; fair price; wont empty my
  wallet; downgrade our spend; priced lower
# Of a named tool, or denied, these ask for a lower price. Otherwise they may be what a tool should help with.
price complaint: >
  too expensive; expensive; pricey; overpriced; costs too much; costs a fortune; costs an arm and a leg; charges a lot;
  cant afford it; cannot justify the price; out of my price range; beyond our budget; the price is too high; the pricing
  is ridiculous; the bill keeps growing; the fees add up; the price went up; raised their prices; price hike; burning
  through our money; eating our budget; draining my account; a rip off; sticker shock; the subscription hurts; paying
  too much; tired of paying so much; on price; budget; our spend; the cost; the pricing; the price; the bill; hard on my
  finances; bleeds money; costs the earth; deep pockets needed; the price stings; exorbitant
free: >
  at no cost; a plan at no cost; a tier that costs nothing; no charge; zero cost; costs nothing; for nothing; pay nothing; without paying; without spending money;
  without spending a cent; doesnt cost anything; wont cost me a penny; doesnt charge; dont have to pay; dont want to
  pay; not paying for it; refuse to pay; no budget; zero budget; no money; i am broke; im a broke student; penniless; broke; neednt pay;
  complimentary; gratis; freeware; costless; unpaid; on the house; no payment needed; no fee; given away; a giveaway;
  without opening my wallet; nothing to pay; no purchase necessary; cant spend anything; zero dollars; a freebie; not a single cent
wholly free: >
  no subscription; without a subscription; no monthly fee; no monthly cost; no recurring charges; no ongoing payments;
  no paywall; nothing behind a paywall; no upsells; no premium tier; never asks for money; no hidden fees; no in app
  purchases; sick of subscriptions
open source: >
  source code is public; source code must be available; publicly available code; public codebase; open codebase; the
  code is on github; public repository; i can read the source; can inspect the code; audit the source code; view its
  source; can fork it; forkable; modify the source myself; build it from source; compile it myself; hack on the
  internals; contribute patches; osi approved; open licence; openly licensed; freely licensed; free as in freedom; free
  as in speech; libre software; respects software freedom; community developed; developed in the open; community owned;
  transparent code; auditable code; not a black box; is a black box; keeps its code secret; source is hidden; cant see
  the source; no access to the source code; anyone can contribute; not locked down;
  closed off; a walled garden; publishes its source; source is published; free to modify and redistribute
on windows: >
  on a microsoft pc; microsofts operating system; microsoft os; on my surface laptop; on a windows machine; win 11 pc;
  ships an exe installer; msi installer; installs with winget; on my pc
on macos: >
  on an apple laptop; apple computer; apples desktop operating system; on my m2 air; m1 chip; on a mac mini; for apple
  users; apple hardware; on sonoma; ships a dmg; we are an apple shop
on linux: >
  on my distro; on a penguin box; gnu linux; on red hat; on linux mint; on gentoo; under gnome or kde; on wayland;
  ships a deb or rpm; as a flatpak or appimage; installs with apt; on suse; on kubuntu; on a mint desktop; tux; unix workstation
on cli: >
  from the command prompt; at the shell prompt; in a console; text mode interface; without leaving the shell; in tmux;
  over ssh with no gui; in zsh or bash; no graphical interface; in a tty
on ios: >
  on my apple phone; on an apple tablet; from the apple app store; ipados
on android: >
  on my samsung phone; on a galaxy phone; from google play; on a google pixel phone; ships an apk

# A requirement that few catalogues have a column for. It is reported, unless the catalogue speaks of it.
requirement: >
  soc2 compliant; hipaa compliant; gdpr compliance; iso 27001 certified; fedramp authorised; pci dss; meets regulations;
  data stays in europe; hosted in the eu; data residency; made in germany; a european company; based in the usa;
  headquartered in canada; highly rated; top rated; good reviews; most starred; most downloaded; widely used; large
  community; active community; support in my language; actively maintained; updated often; mature and stable; well established; battle tested; well documented;
  round the clock support; phone support; an uptime guarantee; with an sla; money back guarantee; refund policy; no long
  contract; cancel any time; one time purchase; lifetime licence; student discount; nonprofit pricing; available in
  french; translated into spanish; screen reader accessible; carbon neutral; approved by our security team; no
  telemetry; low memory footprint; venture backed; fast response times

# Says that something doesn't matter, or is only talk around the request.
aside: >
  money is no object; price doesnt matter; dont care about the cost; cost is not an issue; budget is not a concern;
  whatever it costs; cost is irrelevant; price is unimportant; money is not a problem; never mind the price; price
  aside; not worried about cost; price is no concern; cost isnt a factor; not price sensitive; flexible budget; at any price; regardless of price; happy to pay; willing to pay more; we have a big budget;
  unlimited budget; expensive is fine; can afford it; premium; high end; worth paying for; the licence doesnt matter;
  dont care about the licence; dont need the source code; any operating system; for my team; at our company; for work;
  my boss asked; we currently use; we are paying for it; paying; i love it; have been using it for years; thinking of switching; time to move on; any
  suggestions; what do you think; for a side project; help me decide; is great; these days; right now; im a student;
  thanks in advance; what else is out there; for our startup; honestly; a good fit; is nice; we are moving; should i go

# What a tool does, in words that are near to a wish.
topic: >
  cost tracking; track spending; monitor usage and costs; see where the money goes; expense reports; manage expenses;
  budgeting; plan a household budget; budget planner; personal finance; savings goals; pay bills; pay; pay staff; get paid; send invoices;
  billing; accept payments; payment processing; payroll; bookkeeping; accounting; tax return; price comparison; price
  alerts; set prices for products; pricing page; cost estimates; manage subscriptions; discount codes; coupons; bank
  account; crypto wallet; cash flow; money transfer; loans; reduce token usage; cut latency; reduce errors; save time;
  save files; less memory; lower latency; smaller models; faster; simpler; lightweight; easy to use; more powerful; slow;
  too heavy; too complicated; too limited; buggy; crashes; source control; code review; code search; read code; explain a codebase; write code; edit source
  files; audit code for vulnerabilities; security audit; github integration; pull requests; repository; open a file;
  open models; data sources; cite sources; licence scanning; manage software licences; public api; community forum;
  publish a website; build apps; compile; self hosted; on premises; runs locally; offline; private; privacy; on my
  own machine; on my laptop; on a server; in the cloud; on a phone; mobile; on small devices; on a gpu; on kubernetes;
  in docker; computer; remote access; microsoft office; microsoft teams; excel spreadsheets; google drive; apple music;
  write shell commands; shell scripts; prompt management; text editor; graphical interface; install packages; customer
  support; help desk; compliance reports; product reviews; ratings and surveys; maintenance schedule; documentation;
  translation; uptime monitoring; contracts; students and teachers; team chat; project management; backup; database;
  photo editing; travel booking; recipes; fitness; calendar; notes; email; search; agent; assistant; framework;
  encryption; analytics; automation; storage; code; source; licence; plan; open; less; python
