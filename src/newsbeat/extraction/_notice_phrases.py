"""What notices say, in the commoner languages. These are patterns, compiled when a page first calls for one."""

# Each of these three is matched against the whole of a title, since a story may well be about a missing page.
NOT_FOUND_TITLE = (
    r"\W*(?:(?:oops|sorry|error|erreur|erro|errore|fehler|ошибка)\W*)?(?:404\W*)?(?:404|404 (?:error|page|fehler)|"
    r"nothing (?:was )?found|(?:(?:this|that|the) )?(?:page|article|story|content|file|nothing)? ?(?:was |"
    r"is )?(?:not found|can.?t be found|(?:could|can) ?not be found|does(?: not|n.t) exist|(?:not|"
    r"no longer) available)|(?:(?:this|the) )?(?:page|article|story|content|post) (?:has |was |is )?(?:been )?"
    r"(?:removed|withdrawn|deleted|expired|taken down|unavailable|unpublished)|"
    r"(?:seite|artikel) (?:wurde |ist )?nicht (?:mehr )?(?:gefunden|verfügbar)|page (?:introuvable|non trouvée)|"
    r"página (?:no|não) encontrada|pagina (?:non trovata|niet gevonden|nu a fost găsită)|страница не найдена|"
    r"сторінк[ау] не знайден[ао]|страницата не е намерена|nie znaleziono strony|strona nie (?:istnieje|została "
    r"znaleziona)|str[áa]n[ik]\w+ (?:nenalezena|nebyla nalezena|sa nenašla|nije pronađena)|"
    r"sidan (?:kunde inte hittas|hittades inte|finns inte)|siden (?:blev? ikke fun[dn]et|fin[dn]es ikke)|"
    r"fant ikke siden|sivua ei löy\w+|az oldal nem található|sayfa bulunamadı|η σελίδα δεν? βρέθηκε|"
    r"halaman tidak ditemukan|không tìm thấy trang|ไม่พบหน้า\S*|(?:页面|頁面)(?:不存在|未找到)|找不到[网網页頁面]+|"
    r"ページが見つかりません(?:でした)?|페이지를 찾을 수 없습니다|الصفحة غير موجودة|(?:הדף|העמוד) לא נמצא|"
    r"صفحه (?:مورد نظر )?(?:پیدا|یافت) نشد|(?:पेज|पृष्ठ) नहीं मिला)\W*(?:404\W*)?"
)
WALL_TITLE = (
    r"\W*(?:just a moment|one moment,? please|attention required|access denied|(?:403 )?forbidden|"
    r"checking your browser.*|are you (?:a )?(?:robot|human)|(?:please )?verify (?:that )?you are (?:a )?human|"
    r"security check(?:point)?|captcha|before you continue.*|we (?:value|care about|respect) your privacy|"
    r"cookie (?:consent|settings)|(?:please )?(?:log|sign) ?(?:in|up)(?: to .{0,30})?|anmelden|connexion|вход|登录|"
    r"pardon our interruption|human verification|bot (?:check|verification)|request (?:blocked|rejected|"
    r"unsuccessful)|your privacy(?: choices)?|(?:privacy|cookie) (?:gate|wall|preferences)|bevor sie (?:fortfahren|"
    r"zu .* weitergehen)|avant de continuer|antes de continuar|einen moment|un (?:instant|momento)|доступ (?:запрещ|"
    r"ограничен)\w*|iniciar sesión|(?:please )?enable javascript.*|too many requests|"
    r"making sure you.re not a bot|access to this \w+ has been (?:denied|blocked)|ddos.guard|client challenge|"
    r"\w+ security checkpoint|you are being redirected|(?:sorry\W+)?you have been blocked|verification required|"
    r"age (?:verification|gate|check)|(?:please )?(?:disable|turn off) your ad.?blocker|ad.?block(?:er)? detected|"
    r"(?:(?:this )?(?:content|site|website) )?(?:is )?(?:not |un)available in your (?:region|country|location|area)|"
    r"(?:451\W*)?unavailable (?:for|due to) legal reasons|zugriff verweigert|accès refusé|acceso denegado)\W*"
)
ERROR_TITLE = (
    r"\W*(?:(?:oops|sorry|whoops)\W*)?(?:(?:error\W*)?5\d\d\W*)?(?:(?:internal )?server error|bad gateway|"
    r"gateway time.?out|(?:(?:service|(?:web)?site) )?(?:is )?(?:temporarily|currently) (?:unavailable|offline|down)|"
    r"service unavailable|(?:database|application|runtime|unexpected) error|an error (?:has )?occurred|"
    r"error establishing a database connection|something(?:.s| has)? (?:went|gone) wrong|technical difficulties|"
    r"(?:(?:web)?site )?(?:is )?(?:under |down for |scheduled )?maintenance(?: mode)?|"
    r"we(?:.ll| will) be (?:right )?back(?: soon| shortly)?|(?:this )?account (?:has been )?suspended|"
    r"(?:we (?:could ?n.?o?t|can ?n.?o?t|(?:are|were) unable to)|unable to|failed to) (?:load|display|show) th\w+ "
    r"(?:page|content|article|story)|(?:this |the )?(?:page|content|article|story) (?:failed to load|"
    r"(?:could ?n.?o?t|can ?n.?o?t) be (?:loaded|displayed)|is (?:temporarily|currently) unavailable)|"
    r"waiting room|you are now in line|wartung(?:sarbeiten|smodus)?|ein fehler ist aufgetreten|"
    r"(?:site )?en maintenance|une erreur (?:est survenue|s.est produite)|(?:sitio )?en mantenimiento|"
    r"(?:site )?em manutenção|(?:sito )?in manutenzione|przerwa techniczna|технические работы|"
    r"сайт временно недоступен|(?:系统|网站)维护中?|メンテナンス中(?:です)?)\W*"
)

# The rest are looked for in the opening of a short text.
NOT_FOUND = (
    r"(?:page|article|story|content|address|url) (?:that )?you(?:.re| are| were| have|.ve)? (?:look|request|tr[yi]|"
    r"ask|want).{0,50}(?:not|n.t|no longer|moved|removed|expired)|(?:could|can) ?n.?o?t (?:seem to )?find (?:the|"
    r"that|this|what) (?:page|article|story|you)|(?:this|the requested) (?:page|article|story|url) (?:was|is|does|"
    r"has|could|can) ?(?:not|n.t|no longer|been removed|expired)|(?:page|it) (?:may|might) have been (?:re)?moved "
    r"or deleted|link (?:that )?you followed (?:may|might|is)|(?:seite|"
    r"artikel) .{0,50}(?:nicht (?:mehr )?(?:gefunden|verfügbar|vorhanden)|existiert (?:leider )?nicht)|"
    r"page .{0,40}(?:n.existe (?:pas|plus)|introuvable)|página .{0,40}(?:no|não) (?:existe|se encuentra|"
    r"foi encontrada|está dispon)|pagina .{0,40}(?:non esiste|non è disponibile|bestaat niet)|"
    r"sid[ae]n,? du (?:let|led|sök|søk|søg)|aradığınız sayfa|strona,? której szukasz|"
    r"страниц[аы] .{0,40}(?:не найдена|не существует|удалена)|页面.{0,10}(?:不存在|已删除|未找到)|"
    r"ページ.{0,12}見つかりません"
)
WITHDRAWN = (
    r"^\W*(?:(?:we.re |we are )?sorry\W+(?:but )?)?this (?:article|story|content|page|post) (?:is no longer available"
    r"(?! (?:to|for) )|has expired|(?:has been|was) (?:removed|withdrawn|retracted|deleted|taken down|unpublished))|"
    r"^dieser (?:artikel|beitrag|inhalt) (?:ist (?:leider )?nicht mehr verfügbar|wurde (?:entfernt|gelöscht|depubl))|"
    r"^cet article (?:n.est plus disponible|a été (?:supprimé|retiré|dépublié))|"
    r"^est[ea] (?:artículo|noticia|contenido) (?:ya no está disponible|ha sido (?:eliminad|retirad))|"
    r"^(?:материал|статья|новость) (?:был[а]? )?(?:удал[её]н|снят)|^(?:该|此)(?:文章|内容|稿件)已被?(?:删除|撤)"
)
CHECK = (
    r"(?:verify|verifying|confirm|prove) (?:that )?you(?:.re| are) (?:a |not a )?(?:human|robot|bot)|"
    r"unusual (?:traffic|activity) from|enable (?:javascript and cookies|js and disable)|checking (?:your browser|"
    r"if the site)|you (?:have been|were) blocked|think you (?:were|are) a bot|complete the (?:security check|"
    r"captcha)|press (?:&|and) hold|incident id|ray id|(?:kein roboter|ein mensch) sind|n.êtes pas un robot|"
    r"no eres un robot|вы не робот|人机验证|you are using automation tools|you(?:.re| are) using an ad.?blocker|"
    r"(?:our|this) (?:web)?site is (?:currently )?(?:un|not )available in|you are (?:visiting|attempting to access) "
    r".{0,40}from (?:a country|outside|the e)|confirm that you are (?:of legal age|over|at least)"
)
ERROR = (
    r"we(?:.re| are) (?:currently )?(?:performing|doing|carrying out|undergoing) .{0,30}maintenance|"
    r"(?:our|this) (?:web)?site is (?:currently |temporarily )?(?:down|under(?:going)?) .{0,20}maintenance|"
    r"unavailable for scheduled maintenance|please (?:try|check back) (?:again )?(?:later|in a (?:few|moment|minute))|"
    r"^(?:fatal|parse) error ?:|critical error on (?:this|your) website|sqlstate\[|^traceback \(most recent|"
    r"versuchen sie es (?:bitte )?später|réessayer (?:plus tard|ultérieurement)|"
    r"(?:inténtelo|inténtalo|intentarlo) (?:de nuevo )?más tarde|tente novamente mais tarde|riprova più tardi|"
    r"(?:попробуйте|повторите попытку) позже|请稍后(?:再|重)试|please try again\b|"
    r"we (?:could ?n.?o?t|can ?n.?o?t|(?:are|were) unable to) (?:load|display|show|retrieve) th|"
    r"we(?:.re| are) (?:currently )?(?:experiencing|having) .{0,20}(?:technical|high (?:traffic|demand))|"
    r"our (?:team|engineers?) (?:has|have) been (?:notified|alerted)"
)
CONSENT = (
    r"\b(?:we|wir|nous|nosotros|nós|noi|wij|мы)\b.{0,60}(?:cookie|куки)|(?:utilizamos|usamos|utilizziamo|"
    r"używamy).{0,40}cookie|(?:this|our) (?:web)?site uses cookies|store (?:and/or|and|or) access information|"
    r"mit werbung (?:und tracking|weiterlesen)|(?:我们|本网站|当サイト).{0,20}cookie|"
    r"\bvi (?:använder|bruker|bruger) .{0,30}(?:cookie|kakor|informasjonskapsler)"
)
AGREEMENT = (
    r"accept|agree|allow|consent|akzeptier|zustimm|einverstanden|acept|aceit|accett|akkoord|zgadzam|принять|соглас|"
    r"godkänn|godta|同意|接受"
)
LOG_IN = (
    r"(?:log|sign) ?in (?:to|with|below|or)|please (?:log|sign)|must be (?:logged|signed)|melden sie sich|"
    r"bitte anmelden|connectez-vous|inici[ae] sesión|войдите|авторизуйтесь|请登录|ログインして"
)
